#include <catch2/catch_approx.hpp>

#include <numbers>

#include "engine/motion/fan.hpp"
#include "engine/planning/mppi_pursuit.hpp"
#include "tests/support/command.hpp"
#include "tests/support/devices.hpp"
#include "tests/support/user.hpp"

namespace kinescope::test {
namespace {

using Catch::Approx;

/// The pendulum, held out along y: 1 kg on a rod of 0.5 m.
void hold_level(User& user) {
  user.bench.workspace.move.start = user.bench.workspace.move.goal = {std::numbers::pi / 2};
  user.wait();
}

DEVICE_TEST("A user offsets the tool and pushes on it") {
  User user("pendulum", device);
  hold_level(user);
  const auto torque = [&] { return user.bench.preview().samples().tau.host()[0]; };
  user.click("Setup");
  user.set("Force z", "-10");
  CHECK(user.sees("Force mark"));
  CHECK(torque() == Approx(0.5 * (9.81 + 10)));

  Fan fan(user.bench.workspace, {.device = device});
  fan.spread = 0;
  fan.follow(user.bench.preview());
  CHECK(fan.costs()[0] == Approx(torque()));

  user.set("Offset z", "-0.25");
  CHECK(user.bench.device() == device);
  CHECK(torque() == Approx(0.5 * 9.81 + 0.75 * 10));
  user.click("Loads");
  CHECK(user.sees("Wrench part"));
  user.picture("tool-wrench");

  // The offset goes along to another frame.
  user.click("Tool frame");
  user.click("rod");
  CHECK(torque() == Approx(0.5 * 9.81 + 0.25 * 10));

  // A drag changes the robot once, as it ends.
  const std::shared_ptr<const Robot> before = user.bench.workspace.robot;
  user.point(user.place("Offset z"));
  user.hold(true);
  for (const float along : {0.3F, 0.1F}) user.point(user.place("Offset z", {along, 0.5}));
  CHECK(user.bench.workspace.robot == before);
  user.hold(false);
  user.wait();
  CHECK(user.bench.robot().tool_offset.value().position.z < -0.26);

  for (int step = 0; step < 3; ++step) user.press(ImGuiKey_Z, ImGuiMod_Ctrl);
  CHECK_FALSE(user.bench.robot().tool_offset);
  CHECK(torque() == Approx(0.5 * (9.81 + 10)));
}

TEST_CASE("MPPI's live robot refuses a wrench") {
  Workspace workspace(load_robot("pendulum"));
  workspace.setup.wrench.force.z = 1;
  CHECK_THROWS_WITH(planning::Pursuit(workspace, {}).advance(workspace, 1),
                    says("no account of a wrench"));
}

TEST_CASE("The Matrices tab shows a kernel's results at the playhead") {
  User user("pendulum", Device::cpu, User::small_window);
  hold_level(user);
  user.click("Matrices");
  user.click("Matrices of");
  user.click("jacobian");
  CHECK(user.sees("J matrix"));
  const MatricesPanel& panel = user.screen.interface().matrices();
  CHECK(relative_error(panel.outputs().at(0).values, std::array{0.0, 0.0, 0.5, 1.0, 0.0, 0.0}) <
        1e-12);

  user.bench.open("panda");
  user.wait();
  user.click("Don't save");
  CHECK(panel.outputs().at(0).shape == std::vector<size_t>{6, 8});
  user.picture("matrices-jacobian");
  user.click("Matrices of");
  user.click("pose-hessian");
  user.set("Slice", "3");
  CHECK(user.sees("H matrix"));
  user.picture("matrices-hessian");
  user.click("Matrices of");
  user.click("centroidal");
  CHECK(user.sees("dAg matrix"));
  user.picture("matrices-centroidal");
}

TEST_CASE("Every robot kernel can be probed") {
  Workspace workspace(load_robot("ur5", {.visuals = false}));
  workspace.move.goal = {0.5, -1, 1, -0.5, 1, 0.2};
  workspace.setup.wrench.force = {1, 2, 3};
  MoveTimer timer(workspace, {});
  const TimedMove timed = timer.time(workspace);
  RobotState state{{0.1, -0.8, 0.7, -0.3, 0.9, 0.4}, std::vector(6, 0.2), std::vector(6, -0.3)};
  state.tau = timer.kernels().torques(state.q, state.v, state.a);
  for (const KernelEntry& entry : registry()) {
    if (entry.family != Family::robot) continue;
    CAPTURE(entry.name);
    const std::vector<KernelProbe::Output> outputs =
        KernelProbe(entry, workspace, timed).run(state);
    for (const auto& [name, shape, values] : outputs) {
      CHECK(shape.size() <= 3);
      CHECK(std::ranges::none_of(values, [](double value) { return std::isnan(value); }));
    }
    if (entry.name == "forward-dynamics") CHECK(relative_error(outputs[0].values, state.a) < 1e-9);
    if (entry.name == "quintic-trajectory")
      CHECK(relative_error(std::span(outputs[0].values).last(6), workspace.move.goal) < 1e-12);
  }
}

}  // namespace
}  // namespace kinescope::test
