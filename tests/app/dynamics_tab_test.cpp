#include <catch2/catch_approx.hpp>

#include <algorithm>
#include <numbers>

#include "engine/io/npz.hpp"
#include "tests/support/command.hpp"
#include "tests/support/devices.hpp"
#include "tests/support/files.hpp"
#include "tests/support/user.hpp"

namespace kinescope::test {
namespace {

using Catch::Approx;

const Moment& now(const User& user) {
  REQUIRE(user.bench.simulator.now() != nullptr);
  return *user.bench.simulator.now()->moment;
}

/// Lets frames pass until the simulation has gone on for that long.
void watch(User& user, double seconds) {
  for (const double end = now(user).time + seconds; now(user).time < end;) {
    REQUIRE(user.bench.simulator.playing());
    user.screen.step(0.05);
    user.bench.simulator.wait();
  }
}

TEST_CASE("A user plays, steps, rewinds and resets a simulation") {
  User user("");
  user.click("Dynamics");
  const std::vector<double> start = now(user).first.q;
  CHECK(start == user.bench.workspace.move.start);
  user.click("Step forward");
  CHECK(now(user).time == Approx(0.001));
  user.click("Play");
  watch(user, 0.5);
  user.click("Play");
  const double paused = now(user).time;
  const std::vector<double> reached = now(user).first.q;
  CHECK(reached != start);

  user.click("Time", {0.3, 0.5});
  CHECK(now(user).time < 0.5 * paused);
  user.bench.simulator.run_to(paused);
  CHECK(relative_error(now(user).first.q, reached) < 1e-12);

  user.click("Reset");
  CHECK(now(user).time == 0);
  CHECK(now(user).first.q == start);
  user.click("Trajectory");
  CHECK(user.bench.simulator.now() == nullptr);
  CHECK(user.sees("torque plot"));
}

TEST_CASE("Gravity, payload and a link's mass change a running simulation") {
  User user("pendulum");
  user.bench.workspace.move.start = user.bench.workspace.move.goal = {1.5};
  user.click("Dynamics");
  user.click("Drive");
  user.click("Computed torque");
  user.click("Play");
  const auto holding = [&] {
    watch(user, 0.1);
    CHECK(now(user).balance.gravity[0] == Approx(now(user).first.tau[0]));
    return now(user).first.tau[0] / (0.5 * std::sin(1.5));
  };
  CHECK(holding() == Approx(9.81));
  user.set("Gravity", "2");
  CHECK(holding() == Approx(2));
  user.set("Payload", "3");
  CHECK(holding() == Approx(2 * 4));
  user.bench.selected = user.bench.robot().tree.find_link("rod");
  user.set("Link mass", "4");
  CHECK(holding() == Approx(2 * 7));
  CHECK(now(user).time > 0.4);
}

TEST_CASE("Dragging a link pulls it, and does not orbit") {
  User user("pendulum");
  user.click("Dynamics");
  user.click("Drive");
  user.click("Passive");
  user.screen.capture();
  const Camera camera = user.screen.interface().viewport().camera();
  const glm::vec2 size = user.place("3D view", {1, 1}) - user.place("3D view", {0, 0});
  const glm::vec4 clip = camera.view_projection(size.x / size.y, {}) * glm::vec4(now(user).tool, 1);
  const glm::vec2 bob = user.place("3D view", glm::vec2(clip.x, -clip.y) / (2 * clip.w) + 0.5F);
  user.point(bob);
  user.hold(true);
  user.point(bob + glm::vec2(100, 0));
  watch(user, 2);
  CHECK(now(user).first.q[0] > 0.2);
  CHECK(now(user).balance.external[0] == Approx(-now(user).balance.gravity[0]).epsilon(0.01));
  CHECK(user.screen.interface().viewport().camera() == camera);
  user.hold(false);
  watch(user, 0.3);
  CHECK(now(user).balance.external[0] == Approx(0).margin(1e-9));
}

DEVICE_TEST("A demo's ensemble spreads, is drawn, and exports as the command line's does") {
  const ScratchFolder folder;
  User user("pendulum", device);
  user.click("Dynamics");
  user.click("Chaos demo");
  user.wait();
  REQUIRE(user.bench.robot().name == "double_pendulum");
  CHECK(user.bench.simulator.playing());
  CHECK(user.bench.simulator.now()->crowd->stream().device() == device);
  const auto width = [&] { return now(user).spread[0][4] - now(user).spread[0][0]; };
  user.click("Play");
  user.click("Reset");
  CHECK(width() == Approx(2 * 1.645 * 0.001).epsilon(0.1));
  user.bench.simulator.run_to(5);
  CHECK(width() > 1);
  const auto is_blue = [](glm::ivec3 rgb) { return rgb.b > 2 * rgb.r && rgb.g > 80; };
  CHECK(std::ranges::count_if(user.view_pixels(), is_blue) > 2000);
  const auto is_amber = [](glm::ivec3 rgb) { return rgb.r > 200 && rgb.g > 140 && rgb.b < 120; };
  const int with_cloud = std::ranges::count_if(user.view_pixels(), is_amber);
  user.click("Show…");
  user.click("Tool cloud");
  user.press(ImGuiKey_Escape);
  CHECK(with_cloud > std::ranges::count_if(user.view_pixels(), is_amber) + 500);

  user.click("Robots");
  user.click("4");
  user.press(ImGuiKey_E, ImGuiMod_Ctrl);
  user.enter(folder / "window.npz");

  succeed({"simulate", "double-pendulum", "--from", "2.6,0.6", "--integrator", "rk4", "--count",
           "4", "--spread-start", "0.001", "--duration", "1", "-o", folder / "command.npz"});
  CHECK(NpzReader(folder / "window.npz").numbers("q").to_doubles() ==
        NpzReader(folder / "command.npz").numbers("q").to_doubles());
}

TEST_CASE("Every overlay and matrix draws, and a diverged simulation stops") {
  User user("ur5");
  user.click("Dynamics");
  user.bench.simulator.run_to(0.1);
  user.click("Matrices");
  for (const char* matrix : {"Mass matrix", "Coriolis matrix", "dτ/dq matrix", "dτ/dv matrix"})
    CHECK(user.sees(matrix));
  user.click("Show…");
  for (const char* overlay : {"Centres of mass", "Inertias", "Joint axes", "Torques",
                              "Velocity ellipsoid", "Force ellipsoid"}) {
    const auto before = user.view_pixels();
    user.click(overlay);
    const bool is_changed = user.view_pixels() != before;
    CAPTURE(overlay);
    CHECK(is_changed);
  }

  user.press(ImGuiKey_Escape);
  user.click("Limits##simulated");
  user.set("Stiffness", "1e6");
  user.set("Damping", "0");
  user.click("Play");
  user.wait();
  CHECK(now(user).diverged == 1);
  CHECK_FALSE(user.bench.simulator.playing());
}

TEST_CASE("Inertia and manipulability ellipsoids have their textbook sizes") {
  // A solid ellipsoid of half-axes 1, 2 and 3.
  const glm::dmat3 axes = inertia_ellipsoid({5, {}, {13, 0, 0, 0, 10, 0, 0, 0, 5}}).axes;
  CHECK(relative_error(
            std::array{glm::length(axes[0] + axes[1] + axes[2]), std::abs(glm::determinant(axes))},
            std::array{std::sqrt(14.0), 6.0}) < 1e-6);

  // With its elbow square, the Jacobian's singular values are 0.4 times the golden ratio and its
  // inverse.
  const Robot robot = load_robot("double-pendulum");
  const auto [velocity, force] =
      manipulability(robot.tree, std::array{0.0, std::numbers::pi / 2}, robot.tool);
  std::array lengths{glm::length(velocity.axes[0]), glm::length(velocity.axes[1]),
                     glm::length(velocity.axes[2])};
  std::ranges::sort(lengths);
  CHECK(lengths[1] == Approx(1 / (std::numbers::phi * std::numbers::phi)));
  CHECK(lengths[2] == Approx(1));
}

}  // namespace
}  // namespace kinescope::test
