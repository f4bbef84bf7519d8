#include "app/workbench/follower.hpp"
#include "tests/support/devices.hpp"
#include "tests/support/user.hpp"

namespace kinescope::test {
namespace {

DEVICE_TEST("The Plan tab follows a goal live, stops, goes on and resets") {
  User user("ur5", device);
  Workspace& workspace = user.bench.workspace;
  workspace.planning = {.planner = PlannerKind::mppi, .rollouts = 64};
  workspace.move.goal[0] += 0.5;
  const Follower& follower = *user.screen.interface().tools().follower;
  const auto pass = [&](int tenths) {
    for (int i = 0; i < tenths; ++i) {
      user.bench.jobs.wait(user.bench.messages);
      user.screen.step(0.1);
    }
    REQUIRE(follower.sighting() != nullptr);
    return joint_distance(follower.sighting()->q, workspace.move.goal);
  };
  user.wait();
  user.click("Plan");
  user.wait();
  user.click("Follow live");
  user.wait();
  CHECK(pass(2) > 0.3);
  const std::vector<glm::ivec3> at_start = user.view_pixels();
  CHECK(pass(35) < 0.01);
  CHECK(user.view_pixels() != at_start);
  for (const char* part : {"Live rate", "Live plan", "Live Clearance plot"}) CHECK(user.sees(part));

  user.set("Horizon", "40");
  workspace.move.goal[1] -= 0.3;
  CHECK(pass(2) > 0.2);
  CHECK(follower.sighting()->sizes.horizon == 40);
  CHECK(follower.sighting()->sizes.rollouts <= 64);  // A slow machine affords fewer.
  user.click("Stop");
  user.wait();
  CHECK_FALSE(follower.is_live());
  user.click("Follow live");
  CHECK(pass(1) < 0.31);
  CHECK(pass(35) < 0.01);

  user.click("Reset");
  CHECK(pass(2) > 0.4);
  CHECK(follower.readings().back().time < 1);
  CHECK(workspace.move.start == user.bench.robot().home);

  workspace.planning.rollouts = 1;
  user.wait();
  CHECK_FALSE(follower.is_live());
}

}  // namespace
}  // namespace kinescope::test
