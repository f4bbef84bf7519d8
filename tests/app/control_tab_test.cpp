#include <catch2/catch_approx.hpp>
#include <nlohmann/json.hpp>

#include <numbers>

#include "app/workbench/optimiser.hpp"
#include "tests/support/command.hpp"
#include "tests/support/devices.hpp"
#include "tests/support/files.hpp"
#include "tests/support/user.hpp"

namespace kinescope::test {
namespace {

using Catch::Approx;

const Optimiser& optimiser_of(User& user) { return *user.screen.interface().tools().optimiser; }

const ControlResult& result_of(User& user) {
  user.wait();
  REQUIRE(optimiser_of(user).is_finished());
  return optimiser_of(user).sighting()->result;
}

DEVICE_TEST("The Control tab follows a goal and a weight, stops, restarts, plays and exports") {
  User user("pendulum", device);
  user.click("Control");
  user.set("Goal pivot", "60");
  CHECK(result_of(user).log->q.back() == Approx(std::numbers::pi / 3).margin(0.01));
  for (const char* part : {"Converged", "Cost plot", "Optimised torque plot", "Optimised trail"})
    CHECK(user.sees(part));

  const double cost = result_of(user).costs.back();
  user.click("Stop");
  user.set("Velocity weight", "1");
  user.wait();
  CHECK_FALSE(optimiser_of(user).is_finished());
  CHECK(optimiser_of(user).sighting()->result.costs.back() == cost);
  user.click("Restart");
  CHECK(result_of(user).costs.back() > 2 * cost);

  user.click("Replay");
  CHECK(user.bench.workspace.log == result_of(user).log);
  CHECK(user.bench.playback.playing());
  const ScratchFolder folder;
  user.click("Export…");
  user.enter(folder / "swing.csv");
  user.wait();
  CHECK(read_columns(folder / "swing.csv").at("pivot/effort")[50] ==
        Approx(result_of(user).log->effort[50]));
  user.click("Edit goal");
  CHECK_FALSE(user.bench.workspace.log);

  user.set("Iterations", "1");
  CHECK_THAT(result_of(user).failure, says("did not converge"));
  CHECK(user.sees("Problem"));
}

TEST_CASE("The Control tab has room for a failure and all its notes") {
  User user("panda");
  user.bench.workspace.setup.payload = 1;
  user.bench.workspace.move.goal[0] += 2;
  user.bench.workspace.control = {.duration = 0.5, .most_iterations = 5};
  user.click("Control");
  CHECK_THAT(result_of(user).failure, says("held back by"));
  user.wait();
  CHECK(user.sees("Last remark"));
}

TEST_CASE("A control demo opens in its tab, and plays its result") {
  User user("pendulum");
  user.click("Control");
  user.click("Swing-up demo");
  CHECK(result_of(user).failure.empty());
  CHECK(user.bench.topic == Topic::control);
  CHECK(user.bench.workspace.log == result_of(user).log);
  CHECK(user.bench.timed().violations.empty());
  CHECK_FALSE(user.bench.document.is_unsaved());

  const ScratchFolder folder;
  user.bench.document.save_as(folder / "swing.kinescope");
  CHECK(run_json({"optimise", folder / "swing.kinescope", "-o", folder / "swing.npz"})["cost"] ==
        result_of(user).costs.back());
}

}  // namespace
}  // namespace kinescope::test
