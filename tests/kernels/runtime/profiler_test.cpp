#include "kernels/runtime/profiler.hpp"

#include <nlohmann/json.hpp>

#include <set>
#include <thread>

#include "engine/io/files.hpp"
#include "engine/profiling/statistics.hpp"
#include "tests/support/command.hpp"
#include "tests/support/devices.hpp"
#include "tests/support/files.hpp"

namespace kinescope::test {
namespace {

using profiler::Domain;
using profiler::Range;

TEST_CASE("Ranges nest, keep to their threads, and are recorded only while that is on") {
  profiler::clear();
  profiler::start_recording();
  {
    const Range outer(Domain::work, "outer");
    std::jthread([] { const Range other(Domain::work, "other"); }).join();
    for (int i = 0; i < 3; ++i) {
      const std::string name = "inner";  // A name has to outlive its range, and no more.
      const Range inner(Domain::kernel, name.c_str());
    }
    const profiler::Mute mute;
    const Range muted(Domain::work, "muted");
  }
  profiler::stop_recording();
  {
    const Range late(Domain::work, "late");
  }

  const auto events = profiler::events();
  REQUIRE(events.size() == 5);
  const profiler::Event& inner = events[3];
  const profiler::Event& outer = events[4];
  CHECK((inner.depth == 1 && outer.depth == 0 && events[0].depth == 0));
  CHECK((inner.start >= outer.start && inner.start + inner.seconds <= outer.start + outer.seconds));
  CHECK(events[0].lane != outer.lane);

  const auto statistics = statistics_of(events);
  REQUIRE(statistics.size() == 3);
  CHECK((statistics[1].name == "inner" && statistics[1].seconds.size() == 3));
}

DEVICE_TEST("A trace holds the kernels of a command, on the lanes of its device") {
  const ScratchFolder folder;
  succeed({"trajectory", "pendulum", "--to", "1", "--device", std::string(to_string(device)), "-o",
           folder / "out.csv", "--trace", folder / "trace.json"});
  const auto trace = nlohmann::json::parse(read_file(folder / "trace.json"));
  std::map<int, std::string> lanes;
  std::set<std::string> dynamics_lanes;
  for (const auto& event : trace["traceEvents"]) {
    if (event["name"] == "thread_name") lanes[event["tid"]] = event["args"]["name"];
    if (event["name"] != "inverse-dynamics") continue;
    dynamics_lanes.insert(lanes.at(event["tid"]));
    CHECK((event["ph"] == "X" && event["dur"] > 0));
  }
  CHECK(dynamics_lanes.contains("CPU main"));
  CHECK(dynamics_lanes.contains("GPU scene") == (device == Device::cuda));
  CHECK_THAT(refusal({"devices", "--trace", folder / "absent/trace.json"}), says("folder"));
}

}  // namespace
}  // namespace kinescope::test
