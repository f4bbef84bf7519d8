#include <random>

#include "app/workbench/smoother.hpp"
#include "engine/collision/checker.hpp"
#include "engine/collision/world_of.hpp"
#include "engine/io/files.hpp"
#include "engine/motion/trajectory_file.hpp"
#include "engine/scene/scene_file.hpp"
#include "kernels/linalg/sparse_solver.hpp"
#include "tests/support/command.hpp"
#include "tests/support/devices.hpp"
#include "tests/support/files.hpp"
#include "tests/support/user.hpp"

namespace kinescope::test {
namespace {

using Catch::Approx;
using Words = std::vector<std::string>;

Words operator+(Words words, const Words& more) {
  words.insert(words.end(), more.begin(), more.end());
  return words;
}

/// The hand's straight way cuts through the front of the shelf.
const Words past_the_shelf{"panda",
                           "--scene",
                           "shelf",
                           "--from",
                           "0.62,0.71,0.14,-0.95,-0.55,2.15,0.38",
                           "--to",
                           "2.43,0.59,-0.26,-2.19,-0.42,1.4,1.16"};

double least_clearance(const std::string& file, const std::string& scene) {
  const Robot robot = load_robot("panda", {.visuals = false});
  Checker checker;
  checker.follow(robot.tree, world_of(robot, load_scene(scene, robot, {})));
  return std::ranges::min(checker.nearest(read_log(file, robot).q), {}, &Nearest::clearance)
      .clearance;
}

DEVICE_TEST("A path through the shelf's edge comes out clear, by every solver") {
  const ScratchFolder folder;
  const Words output{"-o", folder / "out.csv"};
  CHECK_THAT(refusal(Words{"trajectory"} + past_the_shelf + output), says("collides with shelf"));
  std::optional<double> cost;
  for (const linalg::SparseSolver solver : linalg::sparse_solvers) {
    if (!linalg::why_unavailable(solver, device).empty()) continue;
    const auto report = run_json(Words{"smooth"} + past_the_shelf + output +
                                 Words{"--solver", std::string(to_string(solver)), "--device",
                                       std::string(to_string(device))});
    CAPTURE(to_string(solver));
    CHECK(report["converged"] == true);
    CHECK(report["failed_solves"] == 0);
    CHECK(report["violations"].empty());
    CHECK(report["history"][0]["clearance"] > 100);
    const double smoothness = report["history"].back()["smoothness"];
    CHECK(smoothness == Approx(cost.value_or(smoothness)).epsilon(0.02));
    cost = smoothness;
    CHECK(least_clearance(folder / "out.csv", "shelf") > 0.012);
    const auto columns = read_columns(folder / "out.csv");
    CHECK(columns.at("panda_joint1/position").front() == 0.62);
    CHECK(columns.at("panda_joint1/position").back() == 2.43);
  }

  const auto finer = run_json(Words{"smooth"} + past_the_shelf + output +
                              Words{"--knots", "2048", "--device", std::string(to_string(device))});
  CHECK(finer["knots"] == 2048);
  CHECK(finer["solver"] == (device == Device::cuda ? "cg-csr" : "eigen"));
  CHECK(finer["history"].back()["smoothness"] == Approx(*cost).epsilon(0.05));
}

TEST_CASE("A noisy log comes out smoother and nearer the truth, with its rest and its duration") {
  // Out, a second's rest in which the gripper closes, and back.
  const auto truth = [](double time) {
    const double u = std::clamp(std::min(time, 7 - time) / 3, 0.0, 1.0);
    const double s = u * u * u * (10 + u * (6 * u - 15));
    return std::pair(s, -0.4 + 0.3 * std::sin(2 * s));
  };
  const ScratchFolder folder;
  std::string text =
      "time,panda_joint1/position,panda_joint2/position,panda_finger_joint1/position\n";
  std::seed_seq seed{1};
  std::mt19937 random(seed);
  std::normal_distribution noise(0.0, 0.004);
  for (int row = 0; row <= 1400; ++row) {
    const auto [first, second] = truth(row / 200.0);
    const double share = row % 1400 == 0 ? 0 : 1;
    text +=
        formatted("{},{},{},{}\n", row / 200.0, first + share * noise(random),
                  second + share * noise(random), 0.03 - 0.0002 * std::clamp(row - 650, 0, 100));
  }
  const std::string log = folder.write("log.csv", text);
  const auto report = run_json({"smooth", "panda", "--in", log, "-o", folder / "out.csv"});
  CHECK(report["duration"] == Approx(7));
  CHECK(report["violations"].empty());

  const auto columns = read_columns(folder / "out.csv");
  const std::vector<double>& first = columns.at("panda_joint1/position");
  for (size_t row = 0; row < first.size(); ++row) {
    REQUIRE(std::abs(columns.at("panda_joint1/acceleration")[row]) < 1.5);
    REQUIRE(columns.at("panda_joint2/position")[row] ==
            Approx(-0.4 + 0.3 * std::sin(2 * first[row])).margin(0.008));
    const double grip = columns.at("panda_finger_joint1/position")[row];
    if (first[row] < 0.99) REQUIRE(grip == Approx(row < 350 ? 0.03 : 0.01).margin(0.001));
  }
  CHECK(first[310] == Approx(1).margin(0.005));
  CHECK(first[390] == Approx(1).margin(0.005));
  CHECK_THAT(refusal({"smooth", "panda", "--in", log, "-o", log}), says("replace the input"));
}

TEST_CASE("Smoothing keeps a move's stops, lines and grip, and eases its other waypoints") {
  Workspace workspace = demo_workspace({.visuals = false});
  Move& move = workspace.move;
  const auto pose = [](double turn, double lean, double grip) {
    return std::vector{turn, lean, 0.0, -2.0, 0.0, 2.0, 0.8, grip};
  };
  move.start = pose(0, 0, 0.04);
  move.waypoints = {{pose(0.2, 0.1, 0.04)},
                    {pose(0.4, -0.1, 0.04)},
                    {pose(0.6, 0.1, 0.04)},
                    {.q = pose(0.8, 0, 0.04), .pause = 0.5},
                    {pose(0.8, 0, 0.01)}};
  move.goal = pose(0.8, -0.2, 0.01);
  move.route = Route::cartesian;
  const auto held = smoothing::smooth(workspace, {});
  const Move& smoothed = held.workspace.move;
  CHECK(held.after.violations.empty());
  CHECK(std::tie(smoothed.start, smoothed.goal, smoothed.route) ==
        std::tie(move.start, move.goal, move.route));
  CHECK(
      std::ranges::equal(std::span(smoothed.waypoints).last(2), std::span(move.waypoints).last(2)));
  CHECK(held.descent.furthest_stray.value() < 0.04);
  CHECK(held.after.duration() < held.before.duration());

  // With nothing to hold it, the smoothest way to the stop is the straight one.
  workspace.smoothing.weights.pose = 0;
  CHECK(smoothing::smooth(workspace, {}).workspace.move.waypoints.size() == 2);
}

DEVICE_TEST("What is grasped is lifted over what lies in its way, and still set down exactly") {
  const ScratchFolder folder;
  const std::string scene = folder.write("scene.yaml", R"(world:
  collision_objects:
  - {id: floor, pose: {position: [0, 0, -0.5]}, primitives: [{type: box, dimensions: [9, 9, 1]}]}
  - {id: cube, pose: {position: [0.5, 0, 0.03]}, primitives: [{type: box, dimensions: [0.06, 0.06, 0.06]}]}
  - {id: sill, pose: {position: [1, 0, 0.01]}, primitives: [{type: box, dimensions: [0.2, 1, 0.02]}]}
)");
  const Words carry =
      Words{fixture("gantry.urdf"), "--scene", scene, "--frame", "hand", "-o", folder / "out.csv"} +
      Words{"--from", "0.5,0.3,0.05", "--via", "0.5,0.13,0.05", "--pause", "0"} +
      Words{"--via", "0.5,0.13,0.029", "--grasp", "cube"} +
      Words{"--via", "1.5,0.13,0.029", "--release", "cube", "--to", "1.5,0.13,0.05"};
  CHECK_THAT(refusal(Words{"trajectory"} + carry), says("cube collides with sill"));
  succeed(Words{"smooth", "--device", std::string(to_string(device))} + carry);
  const auto columns = read_columns(folder / "out.csv");
  const std::vector<double>& x = columns.at("x/position");
  for (size_t row = 0; row < x.size(); ++row) {
    if (std::abs(x[row] - 1) < 0.13) REQUIRE(columns.at("z/position")[row] > 0.15);
    if (std::abs(x[row] - 1) < 0.49) REQUIRE(columns.at("grip/position")[row] == Approx(0.029));
  }
  CHECK(columns.at("z/position").back() == 0.13);
}

TEST_CASE("smooth writes nothing that collides or has not converged, and says why") {
  const ScratchFolder folder;
  const std::string output = folder.write("out.csv", "earlier");
  const Words command = Words{"smooth"} + past_the_shelf + Words{"-o", output};
  CHECK_THAT(refusal(command + Words{"--iterations", "2"}), says("did not converge in 2"));
  CHECK_THAT(refusal(command + Words{"--clearance-weight", "0"}), says("collides with shelf"));
  for (const char* solver : {"cg-csr", "cg-blocks", "cudss"}) {
    CHECK_THAT(refusal(command + Words{"--solver", solver, "--device", "cpu"}),
               says("needs a GPU") && says("eigen"));
  }
  CHECK(run({"smooth", "panda", "-o", output}).status == 2);
  CHECK(run(command + Words{"--in", output}).status == 2);
  CHECK(run(command + Words{"--knots", "1000000"}).status == 2);
  const std::string endless =
      folder.write("endless.csv", "time,panda_joint1/position\n0,0\n1e9,1\n");
  CHECK_THAT(refusal({"smooth", "panda", "--in", endless, "-o", output}), says("a part of it"));
  CHECK(read_file(output) == "earlier");

  const Outcome kept =
      succeed(command + Words{"--iterations", "2", "--keep-unconverged", "--ignore-limits"});
  CHECK_THAT(kept.err, says("did not converge"));
}

DEVICE_TEST("The Smooth tab follows its controls, and applies its result undoably") {
  User user("panda", device);
  Workspace& workspace = user.bench.workspace;
  workspace.scene = load_scene("shelf", *workspace.robot, {});
  workspace.move.start = {0.62, 0.71, 0.14, -0.95, -0.55, 2.15, 0.38, 0.02};
  workspace.move.goal = {2.43, 0.59, -0.26, -2.19, -0.42, 1.4, 1.16, 0.02};
  user.click("Smooth");
  user.wait();
  const Smoother& smoother = *user.screen.interface().tools().smoother;
  REQUIRE(user.bench.timed().impact);
  for (const char* part : {"Clear", "Smoothed path", "Joints plot", "Residuals plot",
                           "Sparsity corner", "Sparsity whole"})
    CHECK(user.sees(part));

  const auto sparsity = [&] { return smoother.outcome()->result->descent.sparsity; };
  const smoothing::Sparsity natural = sparsity();
  CHECK(natural.rows == 128 * 8);
  user.click("Reordering");
  user.click("Nested dissection");
  user.wait();
  CHECK(sparsity().whole != natural.whole);
  CHECK(sparsity().corner == natural.corner);

  user.set("Clearance weight", "0");
  user.wait();
  CHECK(user.sees("Problem"));
  CHECK_FALSE(user.sees("Clear"));
  user.set("Clearance weight", "1");
  user.click("Solver");
  user.click("CG on CSR");
  user.wait();
  CHECK(smoother.can_apply() == (device == Device::cuda));
  if (device == Device::cpu) CHECK_THAT(smoother.outcome()->problem, says("needs a GPU"));
  user.press(ImGuiKey_Z, ImGuiMod_Ctrl);
  user.wait();

  const Move before = workspace.move;
  user.click("Apply");
  CHECK_FALSE(workspace.move.waypoints.empty());
  CHECK(user.bench.timed().violations.empty());
  CHECK(user.sees("Applied"));
  user.press(ImGuiKey_Z, ImGuiMod_Ctrl);
  CHECK(workspace.move == before);
}

}  // namespace
}  // namespace kinescope::test
