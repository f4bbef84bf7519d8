#include "engine/formats/format.hpp"

#include <algorithm>

#include "engine/io/files.hpp"
#include "engine/io/text.hpp"
#include "kernels/runtime/error.hpp"
#include "kernels/runtime/profiler.hpp"

namespace kinescope::formats {
namespace {

constexpr double most_bytes = 8e9;

constexpr std::array<Format, 7> all_formats{{{".csv", write_as_csv, read_as_csv},
                                             {".npz", write_as_npz, read_as_npz},
                                             {".json", write_as_json, read_as_json},
                                             {".yaml", write_as_yaml, read_as_yaml},
                                             {".yml", write_as_yaml, read_as_yaml},
                                             {".mcap", write_as_mcap},
                                             {".glb", write_as_glb, nullptr, true}}};

}  // namespace

std::vector<std::string> extensions(bool only_readable) {
  std::vector<std::string> found;
  for (const Format& format : all_formats) {
    if (!only_readable || format.read != nullptr) found.emplace_back(format.extension);
  }
  return found;
}

const Format* find_format(const std::filesystem::path& path) {
  const auto found = std::ranges::find(all_formats, extension_of(path), &Format::extension);
  return found != all_formats.end() ? &*found : nullptr;
}

Readings read_readings(const Incoming& in) {
  const profiler::Range range(profiler::Domain::work, "read a trajectory");
  const Format* format = find_format(in.path);
  if (format != nullptr && format->read == nullptr) {
    throw Error("{}: {} is written, but not read. Give one of: {}.", in.path.string(),
                format->extension, join(extensions(true)));
  }
  std::error_code error;
  const double bytes = std::filesystem::file_size(in.path, error);
  if (error) throw Error("{}: cannot read it: {}.", in.path.string(), error.message());
  if (bytes > most_bytes) {
    throw Error("{}: it is {:.1f} GB, and {:g} GB is the most. Split it, or thin it.",
                in.path.string(), 1e-9 * bytes, 1e-9 * most_bytes);
  }
  Readings readings = format != nullptr ? format->read(in) : read_as_csv(in);
  readings.tidy();
  return readings;
}

}  // namespace kinescope::formats
