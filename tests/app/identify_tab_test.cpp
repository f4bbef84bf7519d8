#include <catch2/catch_approx.hpp>

#include "app/workbench/identifier.hpp"
#include "tests/support/command.hpp"
#include "tests/support/devices.hpp"
#include "tests/support/files.hpp"
#include "tests/support/user.hpp"

namespace kinescope::test {

using Catch::Approx;

DEVICE_TEST("The Identify tab fits an example, applies it, takes it back and writes it") {
  User user("ur5", device);
  const ScratchFolder folder;
  const Identifier& identifier = *user.screen.interface().tools().identifier;
  const Setup& setup = user.bench.workspace.setup;
  const Setup original = setup;
  user.click("Identify");
  user.click("Try an example");
  user.wait();
  REQUIRE(identifier.found());
  CHECK(identifier.found()->inertial_count == 36);
  CHECK((user.sees("Identified torques") && user.sees("shoulder_link.Izz")));
  const float name_width =
      user.place("upper_arm_link.Iyy", {1, 0}).x - user.place("upper_arm_link.Iyy", {0, 0}).x;
  CHECK(name_width == Approx(ImGui::CalcTextSize("upper_arm_link.Iyy +…").x).margin(0.5));
  user.click("shoulder_lift_joint");
  const JointFit joint = identifier.found()->joints.at(identifier.plotted);
  CHECK(joint.coordinate.name == "shoulder_lift_joint");
  CHECK(joint.after < joint.before / 10);
  user.click("Each parameter");
  CHECK(user.sees("shoulder_link.m"));

  const auto torque = [&] { return user.bench.preview().curves().tau.row(100)[1]; };
  const double before = torque();
  user.click("Apply");
  CHECK((user.sees("Applied") && torque() != before && setup.joint_losses.size() == 6));
  user.press(ImGuiKey_Z, ImGuiMod_Ctrl);
  CHECK((setup == original && torque() == before));
  user.click("Apply");
  user.click("Write URDF…");
  user.enter(folder / "mine");
  const int link = user.bench.robot().tree.find_link("forearm_link").value();
  CHECK(load_robot(folder / "mine.urdf", {.visuals = false}).tree.links[link].inertial.mass ==
        Approx(setup.link_inertials.at(link).mass));
  user.click("Restore the URDF's inertias and friction");
  CHECK(setup == original);

  user.click("Payload");
  user.wait();
  user.click("Apply");
  CHECK(setup.payload == Approx(2).epsilon(0.01));

  user.click("Open a log…");
  user.enter(folder.write("poses.csv", "time,elbow_joint/position\n0,0\n1,1\n"));
  user.wait();
  CHECK((user.sees("Problem") && !user.sees("Apply")));
  CHECK_THAT(identifier.outcome()->problem, says("poses.csv: it has no torques"));
}

TEST_CASE("A simulation takes up identified friction, and pays no heed to the solvers' settings") {
  User user("pendulum");
  Workbench& bench = user.bench;
  bench.workspace.simulation.drive = Drive::passive;
  bench.workspace.move.start = {1};
  user.click("Dynamics");
  const auto angle_after_a_swing = [&] {
    bench.simulator.reset();
    bench.simulator.run_to(0.3);
    return bench.simulator.now()->moment->first.q[0];
  };
  CHECK(angle_after_a_swing() < 0.9);

  bench.simulator.seek(0);
  const auto revision = bench.preview().revision();
  const auto first = bench.simulator.now()->moment;
  bench.workspace.control.steps = bench.workspace.smoothing.knots = 50;
  user.wait();
  CHECK(bench.preview().revision() == revision);
  CHECK(bench.simulator.now()->moment == first);

  bench.workspace.setup.joint_losses[bench.robot().tree.find_joint("pivot").value()] = {0, 1000};
  user.wait();
  CHECK(angle_after_a_swing() == Approx(1).margin(1e-3));
}

}  // namespace kinescope::test
