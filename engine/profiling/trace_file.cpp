#include "engine/profiling/trace_file.hpp"

#include <nlohmann/json.hpp>

#include <map>
#include <ostream>

#include "engine/io/files.hpp"
#include "kernels/runtime/error.hpp"

namespace kinescope {

void check_trace_path(const std::filesystem::path& path) {
  if (extension_of(path) != ".json")
    throw Error("{}: a trace's name must end in .json.", path.string());
  check_folder_of(path);
}

void write_trace(const std::filesystem::path& path, std::span<const profiler::Event> events) {
  check_trace_path(path);
  const auto quoted = [](std::string_view text) { return nlohmann::json(text).dump(); };
  write_file(path, [&](std::ostream& stream) {
    stream << formatted(R"({{"otherData": {{"dropped_events": {}}}, "traceEvents": [)",
                        profiler::dropped())
           << R"({"ph": "M", "pid": 1, "name": "process_name", "args": {"name": "Kinescope"}})";
    std::map<std::string_view, size_t> threads;
    for (const profiler::Event& event : events) {
      const auto [thread, is_new] = threads.try_emplace(event.lane, threads.size() + 2);
      if (is_new) {
        stream
            << ",\n"
            << formatted(
                   R"({{"ph": "M", "pid": 1, "tid": {}, "name": "thread_name", "args": {{"name": {}}}}})",
                   thread->second, quoted(event.lane));
      }
      stream
          << ",\n"
          << formatted(
                 R"({{"ph": "X", "pid": 1, "tid": {}, "cat": "{}", "name": {}, "ts": {:.3f}, "dur": {:.3f}}})",
                 thread->second, to_string(event.domain), quoted(event.name), 1e6 * event.start,
                 1e6 * event.seconds);
    }
    stream << "\n]}\n";
  });
}

}  // namespace kinescope
