#include <catch2/catch_approx.hpp>

#include "app/workbench/navigator.hpp"
#include "engine/io/files.hpp"
#include "engine/planning/planning_demos.hpp"
#include "engine/robot/summary.hpp"
#include "engine/scene/editing.hpp"
#include "tests/support/command.hpp"
#include "tests/support/devices.hpp"
#include "tests/support/files.hpp"
#include "tests/support/user.hpp"

namespace kinescope::test {
namespace {

using Catch::Approx;

/// A UR5 that is to swing a quarter turn, with a ball in its way, in the Plan tab.
struct Planner : User {
  explicit Planner(Device device = Device::cpu) : User("ur5", device) {
    workspace.move.start = {-0.8, -1, 1.4, -0.4, 1.57, 0};
    workspace.move.goal = {0.8, -1, 1.4, -0.4, 1.57, 0};
    SceneObject object = primitive_object(Form::sphere, 0.2);
    object.placement.translation = tool_at({0, -1, 1.4, -0.4, 1.57, 0});
    add_object(workspace, object);
    bench.wants_framing = true;
    wait();
    REQUIRE(bench.timed().impact);
    click("Plan");
  }

  Workspace& workspace = bench.workspace;
  Navigator& navigator = *screen.interface().tools().navigator;

  glm::dvec3 tool_at(const std::vector<double>& q) const {
    return placement_in(link_poses_at(workspace.tree(), q), workspace.setup.tool).translation;
  }
  glm::dvec3& ball() const { return workspace.scene.objects.at(0).placement.translation; }
  const planning::Plan& plan() const { return navigator.attempt()->plan; }

  void choose(const char* list, const char* item) {
    click(list);
    click(item);
  }
  void nudge(const char* handle, glm::vec2 by) {
    drag(place(handle), place(handle) + by);
    wait();
  }
  /// Clicks the ball, wherever the view shows it.
  void select_ball() {
    const glm::vec2 size = place("3D view", {1, 1}) - place("3D view", {0, 0});
    const Camera& camera = screen.interface().viewport().camera();
    const glm::vec4 clip = camera.view_projection(size.x / size.y, {}) * glm::vec4(ball(), 1);
    click("3D view", glm::vec2(clip.x, -clip.y) / (2 * clip.w) + 0.5F);
    REQUIRE(bench.selected_object == "sphere");
  }
  /// Whether Ctrl+E and a name wrote that file.
  bool exports(const std::string& path) {
    press(ImGuiKey_E, ImGuiMod_Ctrl);
    enter(path);
    if (sees("Cancel")) click("Cancel");
    return std::filesystem::exists(path);
  }
};

DEVICE_TEST("A plan is shown, played and exported, and is no edit until it is kept") {
  Planner user(device);
  const Workspace before = user.workspace;
  REQUIRE(user.sees("Solved"));
  CHECK(user.bench.timed().violations.empty());
  CHECK(user.workspace.move.waypoints.empty());
  user.press(ImGuiKey_Space);
  CHECK(user.bench.playback.playing());

  const ScratchFolder folder;
  REQUIRE(user.exports(folder / "plan.csv"));
  const auto columns = read_columns(folder / "plan.csv");
  std::vector<double> q(6);
  for (size_t row = 0; row < columns.at("time").size(); ++row) {
    for (const Dial& dial : user.bench.dials())
      q[dial.coordinate.index] = columns.at(dial.coordinate.name + "/position")[row];
    REQUIRE(glm::distance(user.tool_at(q), user.ball()) > 0.1);
  }
  CHECK(q[0] == Approx(0.8));

  user.click("Trajectory");
  CHECK(user.bench.timed().impact);
  user.click("Plan");
  user.click("Keep");
  CHECK((user.sees("Kept") && user.sees("Solved")));
  user.click("Trajectory");
  CHECK(user.workspace.move == user.plan().move);
  CHECK(user.bench.timed().violations.empty());
  user.press(ImGuiKey_Z, ImGuiMod_Ctrl);
  CHECK((user.workspace == before));
}

TEST_CASE("A plan follows a dragged obstacle or end, and a drag is one undo step") {
  Planner user;
  const Workspace before = user.workspace;
  const Move first = user.plan().move.value();
  user.select_ball();
  const glm::vec2 arrow = user.place("Arrow z");
  user.point(arrow);
  user.hold(true);
  for (int pull = 1; pull <= 3; ++pull) {
    user.point(arrow - glm::vec2(0, 4 * pull));
    CHECK_FALSE(user.navigator.is_valid());
    user.wait();
    CHECK(user.navigator.is_valid());
    CHECK(user.navigator.attempt()->problem.scene == user.workspace.scene);
  }
  user.hold(false);
  CHECK(user.workspace.scene != before.scene);
  user.press(ImGuiKey_Z, ImGuiMod_Ctrl);
  CHECK((user.workspace == before));
  CHECK(user.plan().move == first);
  CHECK(user.bench.history().can_redo());

  user.click("Start mark");
  user.nudge("Arrow z", {0, -15});
  CHECK(user.workspace.move.goal == before.move.goal);
  CHECK(user.tool_at(user.bench.timed().start).z > user.tool_at(before.move.start).z + 0.02);

  user.click("Goal mark");
  user.click("Goal is");
  user.click("Pose of " + user.bench.robot().tree.links[user.workspace.setup.tool].name);
  user.nudge("Arrow z", {0, -15});
  REQUIRE(user.navigator.is_valid());
  const glm::dvec3 target = user.workspace.planning.pose_goal.value().target.translation;
  CHECK(target.z > user.tool_at(before.move.goal).z + 0.02);
  CHECK(glm::distance(user.tool_at(user.bench.timed().goal), target) < 1e-3);
  user.choose("Goal is", "Joint positions");
  CHECK(glm::distance(user.tool_at(user.workspace.move.goal), target) < 1e-3);
}

TEST_CASE("A stale plan is marked, and is not played, kept or exported") {
  Planner user;
  user.click("Replan on each edit");
  user.press(ImGuiKey_Space);
  const ScratchFolder folder;
  const std::vector<std::function<void()>> edits{
      [&] { user.ball().z -= 5; },  // Even an edit that only clears the way.
      [&] { user.workspace.setup.payload = 1; }, [&] { user.workspace.setup.limits[{0, 2}] = 0.5; },
      [&] { user.workspace.move.goal[0] = 0.9; }};
  for (const auto& edit : edits) {
    edit();
    user.wait();
    CHECK((user.sees("Stale") && user.sees("Stale trail")));
    const double progress = user.bench.playback.progress();
    user.press(ImGuiKey_Space);
    CHECK(user.bench.playback.progress() == progress);
    user.click("Keep");
    CHECK(user.workspace.move.waypoints.empty());
    CHECK_FALSE(user.exports(folder / "stale.csv"));
    user.press(ImGuiKey_Z, ImGuiMod_Ctrl);
    CHECK(user.sees("Solved"));
    CHECK(user.bench.playback.playing());
  }
  user.workspace.control.steps = 7;
  CHECK(user.navigator.is_valid());
  edits.front()();
  user.click("Plan now");
  CHECK(user.exports(folder / "fresh.csv"));
}

TEST_CASE("A failure says why, and shows the best attempt") {
  Planner user;
  const glm::dvec3 middle = user.ball();
  user.ball() = user.tool_at(user.workspace.move.goal);
  user.wait();
  CHECK(user.sees("Failed"));
  CHECK_THAT(user.plan().why, says("goal") && says("sphere"));
  CHECK(user.bench.shown_configuration() == user.workspace.move.goal);
  CHECK(user.sees("Idle time"));

  // With only its first joint free, the arm has no way round.
  user.ball() = middle;
  for (int joint = 1; joint < 6; ++joint) {
    for (const int side : {0, 1})
      user.workspace.setup.limits[{joint, side}] =
          user.workspace.move.start[joint] + (side == 0 ? -1e-3 : 1e-3);
  }
  for (const int side : {0, 1}) user.workspace.setup.limits[{0, side}] = 2 * side - 1;
  user.workspace.planning.time_limit = 0.05;
  user.wait();
  CHECK(user.plan().outcome == planning::Outcome::out_of_time);
  CHECK((user.sees("Failed") && user.sees("Best attempt")));

  user.workspace.planning.time_limit = 3600;
  while (!user.sees("Cancel")) user.screen.step();
  user.click("Cancel");
  CHECK(user.plan().outcome == planning::Outcome::cancelled);
}

TEST_CASE("A search is replayed, with a scrubber and a speed") {
  Planner user;
  const Move unrecorded = user.plan().move.value();
  const SearchReplay& replay = user.navigator.replay;
  user.click("Show the search");
  REQUIRE(user.sees("Search"));
  CHECK(user.plan().move == unrecorded);
  const SearchDrawing& search = *user.navigator.search();
  for (const auto* end : {&user.workspace.move.start, &user.workspace.move.goal}) {
    CHECK(std::ranges::any_of(search.points, [&](const glm::dvec3& point) {
      return glm::distance(point, user.tool_at(*end)) < 1e-5;
    }));
  }
  user.click("Search step", {0.25, 0.5});
  CHECK(replay.progress == Approx(0.25).margin(0.05));
  CHECK_FALSE(replay.is_playing);

  const auto gain_at = [&](const char* speed) {
    user.set("Replay speed", speed);
    user.click("Go on");
    const double before = replay.progress;
    user.screen.step(0.1);
    const double gain = replay.progress - before;
    user.click("Pause");
    return gain;
  };
  const double slow = gain_at("0.1");
  CHECK(gain_at("0.3") == Approx(3 * slow));
  user.click("Go on");
  user.screen.step(100);
  CHECK(user.bench.playback.playing());
}

TEST_CASE("A race fills its table, opens a seed's plan, and can be cancelled") {
  Planner user;
  const Racer& racer = user.navigator.racer;
  user.click("Race");
  for (const char* left_out : {"Potential field##race", "Optimiser##race", "MPPI##race"})
    user.click(left_out);
  user.set("Seeds", "1");
  user.click("Start the race");
  CHECK(racer.entrant(PlannerKind::rrt_connect).standing.length.median ==
        Approx(user.navigator.attempt()->quality.length));
  CHECK(racer.entrant(PlannerKind::mppi).attempts.empty());
  for (const char* plot : {"Success", "Time", "Length", "Roughness", "Clearance"})
    CHECK(user.sees(formatted("Roadmap {}", plot)));
  const bool is_slower = racer.entrant(PlannerKind::roadmap).standing.planning.median >
                         racer.entrant(PlannerKind::rrt_connect).standing.planning.median;
  user.click("Roadmap Time", {is_slower ? 0.95 : 0.05, 0.5});
  CHECK(user.workspace.planning.planner == PlannerKind::roadmap);
  CHECK_FALSE(user.sees("Stale race"));
  user.ball().z += 0.01;
  user.wait();
  CHECK(user.sees("Stale race"));

  user.set("Seeds", "1000");
  user.point(user.place("Start the race"));
  for (const bool down : {true, false}) user.hold(down);
  while (!user.sees("Roadmap Time") || !user.sees("Cancel the race")) user.screen.step();
  user.click("Cancel the race");
  CHECK(racer.entrant(PlannerKind::roadmap).attempts.size() < 1000);
  CHECK(user.sees("Start the race"));
}

TEST_CASE("A request that is dropped or opened sets the ends, and a bad one changes nothing") {
  Planner user;
  const ScratchFolder folder;
  const std::string path = folder.write("request.yaml", R"(
start_state: {joint_state: {name: [shoulder_pan_joint], position: [-0.7]}}
goal_constraints: [{joint_constraints: [{joint_name: shoulder_pan_joint, position: 1.1}]}]
)");
  user.click("Trajectory");
  user.bench.open(path);
  user.wait();
  user.wait();
  REQUIRE(user.sees("Solved"));
  CHECK((user.bench.timed().start[0] == -0.7 && user.bench.timed().goal[0] == 1.1));

  const Workspace before = user.workspace;
  folder.edit("request.yaml", "joint_name: shoulder_pan_joint", "joint_name: knee");
  user.click("Open a request…");
  user.enter(path);
  CHECK((user.workspace == before));
  CHECK_THAT(user.bench.messages.shown.back().text, says("request.yaml") && says("knee"));
}

TEST_CASE("A demo opens from the menu, and is presented with the panels hidden") {
  User user("pendulum");
  Navigator& navigator = *user.screen.interface().tools().navigator;
  user.click("Demos");
  user.click("RRT-Connect");
  user.wait();
  CHECK((user.sees("Solved") && user.sees("Search")));
  CHECK_FALSE(user.bench.document.is_unsaved());

  user.press(ImGuiKey_F5);
  CHECK((user.sees("Caption") && !user.sees("Planner") && !user.sees("File")));
  user.click("Start mark");
  const Move before = user.bench.workspace.move;
  user.drag(user.place("Arrow z"), user.place("Arrow z") - glm::vec2(0, 20));
  user.wait();
  CHECK(user.bench.timed().start != before.start);
  CHECK(navigator.is_valid());
  user.press(ImGuiKey_Escape);
  CHECK(user.sees("Planner"));
  user.click("View");
  user.click("Present");
  CHECK_FALSE(user.sees("Planner"));
}

TEST_CASE("RRT-Connect's demo grows trees that are worth watching") {
  Workspace demo = find_demo("rrt-connect").make();
  demo.planning.time_limit = 600;
  planning::Planning planner(demo, {.device = Device::cpu});
  // Each vector width has its own search, so no one seed's count can be relied on.
  std::vector<size_t> branches;
  for (int i = 0; i < 7; ++i, ++demo.planning.seed)
    branches.push_back(planner.plan(demo, {.is_recorded = true}).strokes.size());
  CHECK(branches[0] >= 12);
  std::ranges::sort(branches);
  CHECK(branches[3] >= 36);
}

TEST_CASE("Each planner's demo has an obstacle between its ends, which only the field fails at") {
  for (const PlannerKind planner : planner_kinds) {
    CAPTURE(to_string(planner));
    Workspace demo = find_demo(to_string(planner)).make();
    CHECK((demo.planning.planner == planner && poses_planning_problem(demo)));
    CHECK(MoveTimer(demo, {}).time(demo).impact);
    demo.planning.time_limit = 600;
    CHECK(planning::Planning(demo, {.device = Device::cpu}).plan(demo).outcome ==
          (planner == PlannerKind::potential_field ? planning::Outcome::local_minimum
                                                   : planning::Outcome::solved));
  }
}

}  // namespace
}  // namespace kinescope::test
