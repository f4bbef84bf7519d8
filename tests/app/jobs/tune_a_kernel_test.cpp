#include <nlohmann/json.hpp>

#include "kernels/runtime/formatted.hpp"
#include "tests/support/command.hpp"
#include "tests/support/devices.hpp"
#include "tests/support/user.hpp"

namespace kinescope::test {
namespace {

constexpr size_t batch = 65536;

/// What a script gets, with no window.
nlohmann::json bench_command(Device device) {
  return run_json({"bench", "forward-dynamics", "--robot", "ur5", "--batch", std::to_string(batch),
                   "--device", std::string(to_string(device))})
      .at(0);
}

void check_reasons(const TuneResult& result, Device device) {
  const bool is_gpu = device == Device::cuda;
  const auto reason = std::ranges::find(result.reasons, is_gpu ? "block_x" : "tile", &Reason::knob);
  REQUIRE(reason != result.reasons.end());
  const int won = is_gpu ? result.winner.tuning.block_x : result.winner.tuning.tile;
  CHECK(reason->value == std::to_string(won));
  CHECK(reason->rival != reason->value);
  CHECK(reason->slowdown > 0);
  if (is_gpu) return;
  const auto tiles = [](double tile) { return std::lround(std::ceil(batch / tile)); };
  CHECK_THAT(reason->cause, says(formatted("{} tiles to set up, not {}",
                                           tiles(std::stoi(reason->rival)), tiles(won))));
}

DEVICE_TEST("Job: find a kernel's best launch configuration, see why it wins, and keep it") {
  const bool is_gpu = device == Device::cuda;
  User user("ur5", device, User::small_window);
  Lab& lab = user.bench.lab;
  const std::string usual = bench_command(device)["tuning"];

  user.click("Tuner");
  user.click("Kernel");
  user.picture("tuning-1-kernels");
  user.enter("forward-dyn");
  REQUIRE(lab.experiment.entry->name == "forward-dynamics");
  REQUIRE(lab.experiment.batch == batch);
  user.set("Budget", is_gpu ? "5" : "3");
  user.click("Tune");
  REQUIRE(lab.result());
  const TuneResult result = *lab.result();
  const std::vector<Knob> knobs = lab.problem().knobs();
  const std::string winner = tuning_text(result.winner.tuning, knobs);
  CHECK(tuning_text(result.by_default.tuning, knobs) == usual);
  CHECK(result.winner.seconds <= result.by_default.seconds);

  user.picture("tuning-2-reasons");
  CHECK(user.sees("Winner"));
  CHECK(user.sees("Stored"));
  for (const Knob& knob : knobs)
    CHECK(user.sees("Reason " + knob.name) == (knob.values.size() > 1));
  check_reasons(result, device);
  user.click("Trials");
  user.picture("tuning-3-trials");

  user.click("Why it wins");
  user.click("Compare with the default");
  user.wait();
  user.picture("tuning-4-comparison");
  REQUIRE(user.sees("Speed-up"));
  CHECK(tuning_text(lab.pinned->measured->tuning, knobs) == usual);
  const Measurement measured = *lab.reading()->measured;
  CHECK(tuning_text(measured.tuning, knobs) == winner);
  CHECK(measured.bytes == batch * 4 * 6 * sizeof(float));  // q, v, tau and a, for six joints.
  CHECK(user.sees("Stored"));
  const nlohmann::json scripted = bench_command(device);
  CHECK(scripted["tuning"] == winner);
  if (is_gpu) CHECK(scripted["registers"] == measured.occupancy->registers);

  // A choice of one's own is kept as well.
  const int won = is_gpu ? measured.tuning.block_x : measured.tuning.tile;
  const std::string own = won == 64 ? "32" : "64";
  user.click(is_gpu ? "Block x" : "Tile");
  user.click(own);
  CHECK_FALSE(user.sees("Stored"));
  user.click("Keep##tuning");
  CHECK(user.sees("Stored"));
  CHECK_THAT(bench_command(device)["tuning"].get<std::string>(),
             says((is_gpu ? "block_x=" : "tile=") + own));

  user.click("Tuner");
  CHECK_FALSE(user.sees("Stored"));
  user.click("Stored winners");
  user.picture("tuning-5-stored");
  user.click("Forget");
  CHECK(bench_command(device)["tuning"] == usual);
}

}  // namespace
}  // namespace kinescope::test
