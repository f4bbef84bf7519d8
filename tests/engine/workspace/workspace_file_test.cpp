#include "engine/workspace/workspace_file.hpp"

#include <catch2/generators/catch_generators.hpp>
#include <nlohmann/json.hpp>

#include "engine/io/files.hpp"
#include "engine/io/text.hpp"
#include "tests/engine/workspace/project.hpp"
#include "tests/support/command.hpp"

namespace kinescope::test {
namespace {

namespace fs = std::filesystem;

constexpr const char* version_1 = "version1/everything.kinescope";

void check_every_field(const WorkspaceFile& file, const fs::path& folder) {
  const auto& [robot, setup, move, simulation, log, scene, sphere_count, field, sensors, control,
               smoothing, planning] = file.workspace;
  CHECK((scene == Scene{} && !sphere_count && field == Field{}));
  CHECK((control == ControlSetup{} && smoothing == SmoothingSetup{}));
  CHECK(planning == PlanningSetup{});
  CHECK(file.changes.empty());
  CHECK(fs::equivalent(robot->path, folder / "robot/arm.urdf"));
  CHECK(robot->tree.floats());
  CHECK(robot->limits[6].velocity == 1.25);
  CHECK(fs::equivalent(robot->source->package_paths.at(0), folder / "robot"));

  const auto link = [&](const char* name) { return robot->tree.find_link(name).value(); };
  CHECK(setup == Setup{.tool = link("upper"),
                       .payload = 0.1 + 0.2,
                       .gravity = {0.1, 0.2, -1.62},
                       .base_position = {1, 2, 3},
                       .base_rpy = {0.25, -0.5, 0.75},
                       .rotor_inertias = {{link("upper"), 0.015}},
                       .link_masses = {{link("hand"), 1.5}},
                       .limits = {{{6, 0}, -1.5},
                                  {{6, 1}, 1.75},
                                  {{6, 2}, 0.5},
                                  {{6, 3}, 2.5},
                                  {{6, 4}, 40},
                                  {{6, 5}, 80},
                                  {{7, 0}, -unlimited},
                                  {{7, 5}, unlimited}}});
  const auto pose = [](double shoulder, double slide) {
    return std::vector{0.1, 0.2, 0.3, 0.0, 0.6, 0.0, 0.8, shoulder, slide};
  };
  CHECK(move == Move{.start = pose(-1.0 / 3, 1e-300),
                     .goal = pose(1, 0.125),
                     .waypoints = {{pose(0.5, 1e-300)}, {pose(0.5, 0.25), Route::cartesian, 1.5}},
                     .route = Route::cartesian,
                     .method = Pacing::optimal,
                     .duration = 12.5,
                     .samples = 321,
                     .speed = 0.5,
                     .group = 1});
  CHECK(simulation == SimulationSetup{Drive::computed_torque,
                                      Integrator::rk4,
                                      0.0005,
                                      2,
                                      3,
                                      false,
                                      true,
                                      false,
                                      false,
                                      16,
                                      {0.01, 0.02, 0.03}});
  REQUIRE(log);
  CHECK(fs::equivalent(log->path, folder / "log.csv"));
  CHECK(log->time == std::vector{0.0, 0.5, 1.0});
  CHECK(file.view == View{false, true, Viewpoint{{0.1F, 0.2F, 0.3F}, 4.5F, 1.1F, -0.2F}});
}

// If this fails, users' files no longer open. Change the reader, never the fixture.
TEST_CASE("Every field of a version 1 workspace is read") {
  const fs::path folder = fixture("workspaces/version1");
  check_every_field(read_workspace(folder / "everything.kinescope"), folder);

  const WorkspaceFile small = read_workspace(folder / "gallery.kinescope");
  CHECK(small.workspace.robot->source->gallery_name == "pendulum");
  CHECK(small.workspace.move == Move{{0}, {1}});
  CHECK(small.workspace.simulation == SimulationSetup{});
  CHECK(small.is_unsaved);
  CHECK(small.path.filename() == "swing.kinescope");
}

TEST_CASE("A saved workspace reads back exactly, after its project has moved") {
  const Project project(version_1);
  WorkspaceFile file = read_workspace(project.path);
  fs::create_directory(project.folder / "saved");
  const ScratchFolder elsewhere;
  fs::create_directory_symlink(project.folder.path(), elsewhere / "link");
  file.path = elsewhere / "link/saved/again.kinescope";
  write_workspace(file);
  CHECK_THAT(read_file(file.path), says(R"("file": "../robot/arm.urdf")"));

  fs::rename(project.folder.path(), elsewhere / "moved");
  check_every_field(read_workspace(elsewhere / "moved/saved/again.kinescope"), elsewhere / "moved");
}

TEST_CASE("A workspace that is wrong is refused, with the place and the cause") {
  const auto [from, to, message] = GENERATE(table<std::string, std::string, std::string>(
      {{R"("version": 1,)", R"("version": 99, "weather": {},)", "Open it with a newer Kinescope"},
       {"kinescope-workspace", "other", "it is not a workspace"},
       {R"("speed": 0.5,)", R"("speed": 0.5)", "line 29"},
       {R"("speed": 0.5,)", R"("speed": 0.5, "speed": 1,)", R"("speed" is given twice)"},
       {R"("speed": 0.5)", R"("sped": 0.5)", "move.sped: there is no such field"},
       {R"("speed": 0.5)", R"("speed": "0.5")", R"(move.speed: it is "0.5", and must be a number)"},
       {R"("speed": 0.5)", R"("speed": null)", "move.speed: it is null"},
       {R"("pause": 1.5)", R"("pause": -1)", "move.waypoints[1].pause: it is -1"},
       {"321", "32.5", "move.samples: it is 32.5, and must be a whole number"},
       {"optimal", "fast", "must be one of quintic, cubic, optimal"},
       {"[0.1, 0.2, -1.62]", "[0, -9.81]", "setup.gravity: it is a list of 2"},
       {R"("lower": -1.5)", R"("lower": 1.9)", "shoulder: its lower is above its upper"},
       {R"("jerk": 40.0)", R"("jerk": 0)", "setup.limits.shoulder.jerk: it must be above 0"},
       {R"({"shoulder": 0.5})", R"({"elbow": 0.5})", "pose.elbow: arm has no joint 'elbow'"},
       {R"("upper",)", R"("tip",)", "setup.tool: arm has no link 'tip'"},
       {R"("both")", R"("all")", "move.group: arm has no group 'all'"},
       {"robot/arm.urdf", "gone.urdf", "gone.urdf. Put it back"},
       {"robot/limits.yaml", "gone.yaml", "gone.yaml. Put it back"}}));
  const Project project(version_1);
  project.folder.edit("everything.kinescope", from, to);
  CHECK_THROWS_WITH(read_workspace(project.path), says(project.path + ": ") && says(message));
}

constexpr std::string_view solved = R"({
  "format": "kinescope-workspace", "version": 3, "robot": {"gallery": "pendulum"},
  "setup": {
    "link_inertials": {"LINK": {"mass": 2.5, "centre": [0.1, 0.2, 0.3], "moments": [4, 5, 6],
                                "products": [0.4, 0.5, 0.6]}},
    "joint_losses": {"pivot": {"damping": 0.25, "friction": 0.75}}},
  "control": {"duration": 3, "steps": 50, "second_order": true, "guesses": 4, "iterations": 7,
    "weights": {"position": 1, "velocity": 2, "effort": 3, "tool": 4, "limits": 5,
                "final_position": 6, "final_velocity": 7, "final_tool": 8}},
  "smoothing": {"knots": 33, "margin": 0.05, "solver": "cg-blocks", "reordering": "natural",
    "iterations": 9, "weights": {"smoothness": 2, "limits": 3, "clearance": 4, "pose": 5}}})";

TEST_CASE("Identified values and the solvers' settings are saved, read and checked") {
  const ScratchFolder folder;
  const std::string path = folder.write("solved.kinescope", solved);
  const Tree tree = load_robot("pendulum").tree;
  const int link = tree.find_joint("pivot").value();
  folder.edit("solved.kinescope", "LINK", tree.links[link].name);

  SECTION("They read back") {
    write_workspace(read_workspace(path));
    const Workspace workspace = read_workspace(path).workspace;
    const Link swung = workspace.tree().links[link];
    CHECK(swung.inertial ==
          Inertial{2.5, {0.1, 0.2, 0.3}, {4, 0.4, 0.5, 0.4, 5, 0.6, 0.5, 0.6, 6}});
    CHECK((swung.joint.damping == 0.25 && swung.joint.friction == 0.75));
    CHECK(workspace.control == ControlSetup{3, 50, {1, 2, 3, 4, 5, 6, 7, 8}, true, 4, 7});
    CHECK(workspace.smoothing == SmoothingSetup{33,
                                                {2, 3, 4, 5},
                                                0.05,
                                                linalg::SparseSolver::cg_blocks,
                                                linalg::Reordering::natural,
                                                9});
  }
  SECTION("An old file's usual duration and steps are automatic, and a new file's are kept") {
    folder.edit("solved.kinescope", R"("duration": 3)", R"("duration": 2)");
    folder.edit("solved.kinescope", R"("steps": 50)", R"("steps": 200)");
    WorkspaceFile file = read_workspace(path);
    ControlSetup& control = file.workspace.control;
    CHECK((!control.duration && !control.steps));
    control = {.duration = 2, .steps = 200};
    write_workspace(file);
    CHECK(read_workspace(path).workspace.control == control);
  }
  SECTION("Wrong ones are refused") {
    const auto [from, to, message] = GENERATE(table<std::string, std::string, std::string>(
        {{"2.5", "-1", ".mass: it is -1"},
         {"[4, 5, 6]", "[1, 1, 6]", "no real body has that inertia"},
         {"0.75", "-2", "setup.joint_losses.pivot.friction: it is -2"},
         {R"("steps": 50)", R"("steps": 0)", "control.steps: it is 0"},
         {R"("pose": 5)", R"("pose": -5)", "smoothing.weights.pose: it is -5"},
         {"cg-blocks", "lu", "must be one of auto, eigen"}}));
    folder.edit("solved.kinescope", from, to);
    CHECK_THROWS_WITH(read_workspace(path), says(message));
  }
}

// If this fails, users' files no longer open. Change the reader, never the fixture.
TEST_CASE("Every field of a version 5 workspace is read, saved exactly, and checked") {
  const ScratchFolder folder;
  fs::copy(fixture("workspaces/version5"), folder.path());
  const std::string path = folder / "tool.kinescope";
  const auto check = [](const Workspace& workspace) {
    const Tree& tree = workspace.robot->tree;
    const int point = tree.find_link("tool_point").value();
    CHECK(workspace.robot->tool_offset == ToolOffset{tree.find_link("wrist_3_link").value(),
                                                     {0.01, 0.2, -0.03},
                                                     {0.25, -0.5, 0.75}});
    CHECK(workspace.setup == Setup{.tool = point,
                                   .payload = 2,
                                   .payload_centre = {0.02, -0.04, 0.1 + 0.2},
                                   .wrench = {{1, -2, 30}, {0.5, 0.25, -0.125}}});
    CHECK(workspace.simulation == SimulationSetup{.saturates = false});
    CHECK(workspace.planning.pose_goal.value().link == point);
  };
  const WorkspaceFile file = read_workspace(path);
  check(file.workspace);

  SECTION("It reads back") {
    write_workspace(file);
    check(read_workspace(path).workspace);
  }
  SECTION("An offset goes with its link, if the robot has changed") {
    folder.edit("tool.kinescope", "wrist_3_link", "flange");
    folder.edit("tool.kinescope", R"("gallery")", R"("digest": "0", "gallery")");
    const WorkspaceFile changed = read_workspace(path);
    CHECK_FALSE(changed.workspace.robot->tool_offset);
    CHECK_THAT(changed.changes.at(0), says("left out: flange, tool_point"));
  }
  SECTION("Wrong ones are refused") {
    const auto [from, to, message] = GENERATE(table<std::string, std::string, std::string>(
        {{"wrist_3_link", "tool_point", "setup.tool_offset.link: "},
         {R"("link": "wrist_3_link",)", "", R"(setup.tool_offset: it has no "link")"},
         {"[1, -2, 30]", "[1, -2]", "setup.wrench.force"}}));
    folder.edit("tool.kinescope", from, to);
    CHECK_THROWS_WITH(read_workspace(path), says(message));
  }
}

// If this fails, users' files no longer open. Change the reader, never the fixture.
TEST_CASE("Every field of a version 4 workspace is read, saved exactly, and checked") {
  const ScratchFolder folder;
  fs::copy(fixture("workspaces/version4"), folder.path());
  const std::string path = folder / "planning.kinescope";
  const WorkspaceFile file = read_workspace(path);
  const PoseGoal goal{file.workspace.robot->tree.find_link("lower").value(),
                      {{0.6, 0.8, 0, -0.8, 0.6, 0, 0, 0, 1}, {0.1, 0.2, 0.1 + 0.2}},
                      {0, 0, -0.25},
                      true};
  const PlanningSetup expected{
      PlannerKind::potential_field, goal, 1.5, 4294967295, false, 32, 100, 7, 512, 20};
  CHECK(file.workspace.planning == expected);

  SECTION("It reads back") {
    write_workspace(file);
    CHECK(read_workspace(path).workspace.planning == expected);
  }
  SECTION("A goal goes with its link, if the robot has changed") {
    folder.edit("planning.kinescope", R"("lower")", R"("foot")");
    folder.edit("planning.kinescope", R"("gallery")", R"("digest": "0", "gallery")");
    const WorkspaceFile changed = read_workspace(path);
    CHECK_FALSE(changed.workspace.planning.pose_goal);
    CHECK_THAT(changed.changes.at(0), says("left out: foot"));
  }
  SECTION("Wrong ones are refused") {
    const auto [from, to, message] = GENERATE(table<std::string, std::string, std::string>(
        {{"potential-field", "prm", "must be one of rrt-connect, roadmap"},
         {R"("lower")", R"("foot")", "planning.pose_goal.link: "},
         {R"("link": "lower",)", "", R"(planning.pose_goal: it has no "link")"},
         {"1.5", "-1", "planning.time_limit: it is -1"},
         {"512", "0", "planning.rollouts: it is 0"}}));
    folder.edit("planning.kinescope", from, to);
    CHECK_THROWS_WITH(read_workspace(path), says(message));
  }
}

TEST_CASE("A changed robot or a missing log costs only what is gone, and that is told") {
  const Project project(version_1);
  const Workspace before = read_workspace(project.path).workspace;
  for (const char* name : {"robot/arm.urdf", "robot/groups.srdf", "robot/limits.yaml"})
    project.folder.edit(name, "shoulder", "pitch");
  fs::remove(project.folder / "log.csv");

  const WorkspaceFile file = read_workspace(project.path);
  REQUIRE(file.changes.size() == 2);
  CHECK_THAT(file.changes[0], says("The log is left out") && says("log.csv"));
  CHECK_THAT(file.changes[1], says("left out: shoulder.") && says("stay at home: pitch."));
  CHECK(file.is_unsaved);
  CHECK(file.workspace.move.waypoints.at(1).q ==
        std::vector{0.1, 0.2, 0.3, 0.0, 0.6, 0.0, 0.8, 0.0, 0.25});
  CHECK(file.workspace.setup.link_masses == before.setup.link_masses);
  CHECK(file.workspace.setup.limits.size() == 2);
  CHECK_THAT(succeed({"inspect", project.path}).out, says("left out: shoulder."));
}

TEST_CASE("An edited stop that leaves its joint no room is left out, and that is told") {
  const Project project(version_1);
  project.folder.edit("everything.kinescope", R"("lower": null)", R"("lower": 0.5)");
  const WorkspaceFile file = read_workspace(project.path);
  CHECK_THAT(file.changes.at(0), says("its edited stop is left out"));
  CHECK(file.workspace.limits()[7] == Limits{.lower = 0, .upper = 0.4, .velocity = 1});
}

TEST_CASE("Commands take a workspace, and only the options that are given override it") {
  const ScratchFolder folder;
  const std::string path = folder.write("swing.kinescope", R"({
    "format": "kinescope-workspace", "version": 1, "robot": {"gallery": "pendulum"},
    "setup": {"payload": 0.25},
    "move": {"method": "cubic", "speed": 0.5, "samples": 40, "start": {"pivot": 0.1}, "goal": {"pivot": 0.5}},
    "simulation": {"drive": "computed-torque", "integrator": "rk4", "stiffness": 2, "losses": false}})");
  const auto output = [&](const char* command, const std::string& robot, const char* options) {
    std::vector<std::string> arguments{command, robot, "-o", folder / "out.csv"};
    for (const std::string_view word : split(options)) arguments.emplace_back(word);
    succeed(arguments);
    return read_file(folder / "out.csv");
  };
  CHECK(output("trajectory", path, "") ==
        output("trajectory", "pendulum",
               "--payload 0.25 --method cubic --speed 0.5 --samples 40 --from 0.1 --to 0.5"));
  CHECK(output("trajectory", path, "--payload 0 --speed 1 --method quintic --from 0.2") ==
        output("trajectory", "pendulum", "--samples 40 --from 0.2 --to 0.5"));
  CHECK(output("simulate", path, "--duration 0.1 --integrator euler") ==
        output("simulate", "pendulum",
               "--duration 0.1 --payload 0.25 --method cubic --speed 0.5 --from 0.1 --to 0.5 "
               "--drive computed-torque --stiffness 2 --no-losses"));
  CHECK(run_json({"inspect", path, "--floating"})["dof"] == 7);
  CHECK(run({"trajectory", "pendulum", "-o", folder / "out.csv"}).status == 2);
}

}  // namespace
}  // namespace kinescope::test
