#include <catch2/generators/catch_generators.hpp>
#include <nlohmann/json.hpp>

#include "app/cli/options.hpp"
#include "engine/io/files.hpp"
#include "engine/io/text.hpp"
#include "engine/motion/trajectory_file.hpp"
#include "engine/workspace/workspace_file.hpp"
#include "tests/support/command.hpp"
#include "tests/support/files.hpp"

namespace kinescope::test {
namespace {

TEST_CASE("Options give a workspace its scene, its grasps and its field") {
  cli::Options options{.robot = fixture("scenes/arm.urdf"), .frame = "boom", .scene = "table"};
  options.sphere_count = 12;
  options.field_goal = {1, 2, 3};
  options.field = {.attraction = 5, .repulsion = 7};
  options.given = {{"--repulsion", "Field"}};
  options.steps = {{"--via", "0.1"},     {"--grasp", "can"}, {"--via", "0.2"},
                   {"--release", "can"}, {"--via", "0.3"},   {"--grasp", "cube:hand"}};
  const Workspace workspace = cli::workspace_from(options, false);
  CHECK(workspace.scene.find("tray"));
  CHECK(workspace.sphere_count == 12);
  CHECK(workspace.field == Field{.goal = {1, 2, 3}, .repulsion = 7});
  CHECK(workspace.move.waypoints.at(0).handover == Handover{"can", 1});
  CHECK(workspace.move.waypoints.at(1).handover == Handover{"can"});
  CHECK(workspace.move.waypoints.at(2).handover == Handover{"cube", 2});
}

TEST_CASE("A scene from the options can be written for MoveIt, and listed") {
  const ScratchFolder folder;
  succeed({"scene", "pendulum", "--scene", folder.write("scan.xyz", "1 2 3\n3 2 1\n"), "-o",
           folder / "out.yaml"});
  const nlohmann::json cloud =
      run_json({"inspect", "pendulum", "--scene", folder / "out.yaml"})["scene"][0];
  CHECK(cloud["name"] == "scan");
  CHECK(cloud["shapes"][0]["points"] == 2);
  CHECK(cloud["shapes"][0]["centre"] == std::vector{2, 2, 2});
}

TEST_CASE("No command writes over a file that its robot or workspace reads") {
  const ScratchFolder folder;
  const std::string limits = folder.write(
      "limits.yaml", "joint_limits: {pivot: {has_velocity_limits: true, max_velocity: 1}}\n");
  const std::string scene = folder / "scene.yaml";
  const std::string log = folder / "log.csv";
  succeed({"scene", "pendulum", "--scene", folder.write("scan.xyz", "1 2 3\n"), "-o", scene});
  succeed({"trajectory", "pendulum", "--to", "0.5", "-o", log});
  const std::string workspace = folder / "kept.kinescope";
  WorkspaceFile file{Workspace(load_robot("pendulum", {.limits = limits})), {}, workspace};
  file.workspace.log = std::make_shared<Log>(read_log(log, *file.workspace.robot));
  write_workspace(file);

  const std::string command = GENERATE("trajectory", "optimise", "smooth");
  for (const std::string& output : {limits, scene, log}) {
    const std::string before = read_file(output);
    CHECK_THAT(refusal({command, workspace, "--scene", scene, "--to", "0.2", "-o", output}),
               says("would replace the input"));
    CHECK(read_file(output) == before);
  }
}

TEST_CASE("Options for a scene or a grasp that make no sense are refused") {
  const auto [words, status, message] = GENERATE(table<std::string, int, std::string>({
      {"--scene desk", 1, "table, shelf, cage"},
      {"--spheres 0", 2, "--spheres"},
      {"--scene table --grasp can", 2, "--grasp: it goes after the --via"},
      {"--via 0.1 --grasp can", 1, "Give --scene"},
      {"--scene table --via 0.1 --grasp cup", 1, "no object 'cup'. Use: table, can"},
      {"--scene table --via 0.1 --grasp can:claw", 1, "no link 'claw'"},
      {"--scene table --via 0.1 --release can", 1, "nothing holds 'can'"},
      {"--scene table --via 0.1 --grasp can --release can", 1, "one grasp or release"},
  }));
  const ScratchFolder folder;
  std::vector<std::string> arguments{"trajectory", fixture("scenes/arm.urdf"), "--to", "0.5",
                                     "-o",         folder / "out.csv"};
  for (const std::string_view word : split(words)) arguments.emplace_back(word);
  const Outcome outcome = run(arguments);
  CHECK(outcome.status == status);
  CHECK_THAT(outcome.err, says(message));
}

}  // namespace
}  // namespace kinescope::test
