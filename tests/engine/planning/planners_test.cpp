#include <catch2/catch_approx.hpp>
#include <catch2/generators/catch_generators.hpp>

#include "engine/collision/world_of.hpp"
#include "engine/planning/race.hpp"
#include "engine/planning/request_file.hpp"
#include "engine/planning/roadmap_graph.hpp"
#include "engine/robot/coordinates.hpp"
#include "engine/scene/scene_file.hpp"
#include "kernels/runtime/profiler.hpp"
#include "tests/support/command.hpp"
#include "tests/support/devices.hpp"
#include "tests/support/files.hpp"

namespace kinescope::test {
namespace {

using Catch::Approx;
using planning::Plan;
using planning::Planning;
using Result = planning::Outcome;
using Numbers = std::vector<double>;

constexpr double puck_radius = 0.02;

struct Wall {
  glm::dvec2 middle, size;
};

/// A puck's configuration is its place, so its clearance needs no kernel.
Workspace puck_among(const std::vector<Wall>& walls, PlannerKind planner) {
  Workspace workspace(load_robot(fixture("puck.urdf"), {.visuals = false}));
  for (const auto& [middle, size] : walls) {
    workspace.scene.objects.push_back({.name = formatted("wall{}", workspace.scene.objects.size()),
                                       .placement = {.translation = {middle, 0}},
                                       .solids = {{.form = Form::box, .size = {size, 1}}}});
  }
  workspace.move = {{-0.8, 0}, {0.8, 0}};
  workspace.planning.planner = planner;
  return workspace;
}

double clearance_at(const std::vector<Wall>& walls, glm::dvec2 place) {
  double least = unlimited;
  for (const auto& [middle, size] : walls)
    least = std::min(least, glm::length(glm::max(glm::abs(place - middle) - size / 2.0, 0.0)));
  return least - puck_radius;
}

double clearance_along(const std::vector<Wall>& walls, const Path::Points& path) {
  double least = unlimited;
  for (size_t i = 1; i < path.size(); ++i) {
    const glm::dvec2 from(path[i - 1][0], path[i - 1][1]), to(path[i][0], path[i][1]);
    const int steps = 1 + static_cast<int>(2000 * glm::distance(from, to));
    for (int k = 0; k <= steps; ++k)
      least = std::min(least, clearance_at(walls, glm::mix(from, to, 1.0 * k / steps)));
  }
  return least;
}

void check_solved(const Plan& plan, const Workspace& workspace, const std::vector<Wall>& walls) {
  CAPTURE(plan.why);
  REQUIRE(plan.is_solved());
  CHECK(plan.path.front() == workspace.move.start);
  CHECK(plan.path.back() == workspace.move.goal);
  CHECK(clearance_along(walls, plan.path) > 0);
}

/// Thin enough for probes to miss.
std::vector<Wall> slalom() { return {{{-0.3, -0.2}, {0.001, 1.7}}, {{0.3, 0.2}, {0.001, 1.7}}}; }
/// It is open toward the start.
std::vector<Wall> cup() {
  return {{{0.2, 0}, {0.02, 0.8}}, {{0, 0.4}, {0.4, 0.02}}, {{0, -0.4}, {0.4, 0.02}}};
}

Quest quest_of(const Workspace& workspace) {
  return {workspace.tree(),
          world_of(*workspace.robot, workspace.scene),
          workspace.move.start,
          {},
          {-1, -1},
          {1, 1}};
}

TEST_CASE("The roadmap's kernels compile with NVRTC") {
  CHECK(compile_to_cubin(RoadmapBuilder::cuda_source()).starts_with("\177ELF"));
}

DEVICE_TEST("A roadmap joins free milestones to the nearest earlier ones that they see") {
  const std::vector<Wall> walls{{{0, 0}, {0.8, 1}}};
  const Quest quest = quest_of(puck_among(walls, PlannerKind::roadmap));
  RoadmapBuilder builder(quest, {.device = device});
  constexpr int count = 301;
  const Milestones built = builder.build(quest, count, [] { return false; }).value();
  REQUIRE(built.rows.size() == size_t{2} * count);
  const auto at = [&](size_t i) { return glm::dvec2(built.rows[2 * i], built.rows[2 * i + 1]); };
  const std::set edges(built.edges.begin(), built.edges.end());
  size_t expected = 0, blocked = 0, in_one_quarter = 0;
  for (int own = 0; own < count; ++own) {
    CHECK(clearance_at(walls, at(own)) > 0);
    if (at(own).x > 0 && at(own).y < 0) ++in_one_quarter;
    std::vector<int> earlier(own);
    std::iota(earlier.begin(), earlier.end(), 0);
    std::ranges::sort(earlier, {}, [&](int other) { return glm::distance(at(own), at(other)); });
    for (const int other : std::span(earlier).first(std::min(own, 8))) {
      const bool is_joined = edges.contains({own, other});
      ++(is_joined ? expected : blocked);
      const double clearance =
          clearance_along(walls, {{at(own).x, at(own).y}, {at(other).x, at(other).y}});
      if (!is_joined) CHECK(clearance < 1e-4);
    }
  }
  CHECK(expected == built.edges.size());
  CHECK(blocked > 10);
  CHECK(in_one_quarter == Approx(count / 4.0).margin(25));
  CHECK(!builder.build(quest, count, [] { return true; }));
}

TEST_CASE("A route is the shortest that is not struck, and links go to the largest part") {
  const Quest box{.lower = {-9, -9}, .upper = {9, 9}};
  const planning::RoadmapGraph graph(
      {{0, 0, 1, 0.1F, 1, -1, 2, 0, 5, 5}, {{1, 0}, {2, 0}, {3, 1}, {3, 2}}}, box);
  CHECK(graph.route(0, 3, {}) == std::vector{0, 1, 3});
  CHECK(graph.route(0, 3, {{3, 1}}) == std::vector{0, 2, 3});
  CHECK(graph.route(0, 4, {}).empty());
  CHECK(graph.nearest(Numbers{5, 5}, 2) == std::vector{3, 1});
}

DEVICE_TEST("A roadmap's plan is free, and is the same whatever was asked before") {
  const Workspace workspace = puck_among(slalom(), PlannerKind::roadmap);
  const Plan first =
      Planning(workspace, {.device = device, .threads = 1}).plan(workspace, {.is_recorded = true});
  check_solved(first, workspace, slalom());
  CHECK(first.device == device);
  CHECK(first.strokes.size() > 100);
  CHECK(std::ranges::is_sorted(first.strokes, {}, &planning::Stroke::step));

  Planning planning(workspace, {.device = device});
  Workspace other = workspace;
  for (const auto& walls : {cup(), slalom()}) {
    other.scene = puck_among(walls, PlannerKind::roadmap).scene;
    other.move.goal = {0.6, 0.7};
    check_solved(planning.plan(other), other, walls);
  }
  CHECK(planning.plan(workspace).path == first.path);
}

TEST_CASE("One roadmap serves other ends, though the joints turn further than they swing") {
  Workspace workspace(load_robot("ur5", {.visuals = false}));
  workspace.planning = {.planner = PlannerKind::roadmap, .milestones = 50};
  Planning planning(workspace, {.device = Device::cpu});
  profiler::clear();
  profiler::start_recording(100'000);
  for (const double angle : {-2.5, 0.3, 3.0}) {
    workspace.move.goal[0] = angle;
    CHECK(planning.plan(workspace).is_solved());
  }
  profiler::stop_recording();
  const auto is_build = [](const auto& event) {
    return event.name == std::string("build a roadmap");
  };
  CHECK(std::ranges::count_if(profiler::events(), is_build) == 1);
}

DEVICE_TEST("A roadmap reaches a goal that no milestone sees") {
  const std::vector<Wall> slot{
      {{0.7, 0.035}, {0.5, 0.02}}, {{0.7, -0.035}, {0.5, 0.02}}, {{0.45, 0}, {0.02, 0.09}}};
  Workspace workspace = puck_among(slot, PlannerKind::roadmap);
  workspace.move.goal = {0.5, 0};
  workspace.planning.milestones = GENERATE(1, 200);
  check_solved(Planning(workspace, {.device = device}).plan(workspace), workspace, slot);
}

TEST_CASE("A roadmap gives up on a goal that is walled off, and refuses too many milestones") {
  const std::vector<Wall> walls{{{0, 0}, {0.001, 3}}};
  Workspace workspace = puck_among(walls, PlannerKind::roadmap);
  workspace.planning.time_limit = 0.1;
  Planning planning(workspace, {.device = Device::cpu});
  const Plan plan = planning.plan(workspace);
  CHECK(plan.outcome == Result::out_of_time);
  CHECK(plan.path.front() == workspace.move.start);
  CHECK(clearance_along(walls, plan.path) > 0);
  workspace.planning.milestones = 1'000'000;
  CHECK_THROWS_WITH(planning.plan(workspace), says("from 1 to 200000 milestones"));
}

TEST_CASE("A descent goes round a post, to a goal that lies against a wall") {
  const std::vector<Wall> walls{{{0, 0.06}, {0.1, 0.1}}, {{0.872, 0}, {0.1, 1}}};
  Workspace workspace = puck_among(walls, PlannerKind::potential_field);
  workspace.planning.shortens = false;
  const Plan plan = Planning(workspace, {}).plan(workspace, {.is_recorded = true});
  check_solved(plan, workspace, walls);
  CHECK(clearance_along({walls[0]}, plan.path) > 0.02);
  REQUIRE(plan.strokes.size() > 10);
  CHECK(std::ranges::is_sorted(plan.strokes, std::greater(), &planning::Stroke::cost));
  CHECK(plan.strokes.back().q[2] == Approx(0.8).margin(0.011));
}

TEST_CASE("A descent rests in a cup where the forces balance, and says so") {
  Workspace workspace = puck_among(cup(), PlannerKind::potential_field);
  workspace.field.repulsion = GENERATE(0.001, 0.0);
  const Plan plan = Planning(workspace, {}).plan(workspace);
  CHECK(plan.outcome == Result::local_minimum);
  CHECK_THAT(plan.why, says("wall0 is in the way of puck"));
  CHECK(clearance_along(cup(), plan.path) > 0);

  const auto potential = [&](double x) {
    const double square = (x - 0.8) * (x - 0.8);
    const double excess =
        std::max(1 / clearance_at(cup(), {x, 0}) - 1 / workspace.field.influence, 0.0);
    return square / 2 + square / (square + 1) * workspace.field.repulsion * excess * excess / 2;
  };
  double lowest = 0;
  for (int i = 0; i < 1700; ++i)
    lowest = potential(i * 1e-4) < potential(lowest) ? i * 1e-4 : lowest;
  CHECK(plan.path.back()[0] == Approx(lowest).margin(1e-3));
}

TEST_CASE("A race tells of each attempt, sums them up, and stops when it is cancelled") {
  Workspace workspace = puck_among(cup(), PlannerKind::rrt_connect);
  workspace.planning.seed = 7;
  Planning planning(workspace, {.device = Device::cpu});
  const planning::RaceSetup setup{{PlannerKind::rrt_connect, PlannerKind::potential_field}, 3};
  Numbers durations;
  const auto attempts =
      race(planning, workspace, setup, [&](const auto& /*attempt*/, const Plan& plan) {
        if (plan.is_solved()) durations.push_back(plan.timed->duration());
      });
  REQUIRE(attempts.size() == 6);
  CHECK(attempts.back().seed == 9);
  const planning::Standing winner = standing_of(attempts, PlannerKind::rrt_connect);
  REQUIRE(winner.solved == 3);
  std::ranges::sort(durations);
  CHECK(winner.duration.median == durations[1]);
  CHECK(winner.length.least > 1.6);
  CHECK(standing_of(attempts).valid() == 6);
  CHECK(standing_of(attempts).solved == 3);

  std::atomic<bool> cancel = false;
  CHECK(race(planning, workspace, setup, [&](const auto&, const Plan&) { cancel = true; },
             {.cancel = &cancel})
            .size() == 1);
}

class Requests {
 protected:
  Requests() : workspace(load_robot(write_robot(), {.visuals = false})) {}

  std::string write_robot() const {
    const auto joint = [](const char* name, const char* type, const char* parent,
                          const char* more = "") {
      return formatted(R"(<link name="{0}_link"/><joint name="{0}" type="{1}"><parent link="{2}"/>
        <child link="{0}_link"/><origin xyz="0 0 0.2"/><limit lower="-1" upper="1" effort="1" velocity="1"/>{3}</joint>)",
                       name, type, parent, more);
    };
    folder.write(
        "arm.srdf",
        R"(<robot name="arm"><group name="arm"><joint name="spin"/><joint name="elbow"/></group></robot>)");
    return folder.write(
        "arm.urdf",
        R"(<robot name="arm"><link name="base"/>)" + joint("spin", "continuous", "base") +
            joint("elbow", "revolute", "spin_link") + joint("weld", "fixed", "elbow_link") +
            joint("jaw", "prismatic", "weld_link") +
            joint("copy", "prismatic", "weld_link",
                  R"(<mimic joint="jaw" multiplier="-2" offset="0.1"/>)") +
            "</robot>");
  }

  std::vector<std::string> apply(const std::string& text) {
    return planning::apply_request(folder.write("request.yaml", text), workspace);
  }

  const std::string to_elbow =
      "goal_constraints: [{joint_constraints: [{joint_name: elbow, position: 0.5}]}]\n";
  ScratchFolder folder;
  Workspace workspace;
};

TEST_CASE_METHOD(Requests, "A request names joints in any order, fixed ones and followers too") {
  const auto notes = apply(R"(
group_name: arm
allowed_planning_time: 2.5
max_velocity_scaling_factor: 0.5
max_acceleration_scaling_factor: 0.25
path_constraints: {name: '', joint_constraints: []}
start_state:
  joint_state: {name: [copy, weld, elbow, wheel, spin], position: [-0.3, 9, 0.1, 4, 3]}
goal_constraints:
- joint_constraints:
  - {joint_name: elbow, position: 1.005, tolerance_below: 0.01}
  - {joint_name: jaw, position: 0.2}
  - {joint_name: spin, position: -3}
)");
  CHECK(workspace.move.start == Numbers{3, 0.1, 0.2});
  CHECK(workspace.move.goal == Numbers{2 * std::numbers::pi - 3, 1, 0.2});
  CHECK(workspace.move.group == 0);
  CHECK(workspace.move.speed == 0.25);
  CHECK(workspace.planning.time_limit == 2.5);
  REQUIRE(notes.size() == 3);
  CHECK_THAT(notes[0], says("wheel"));
  CHECK_THAT(notes[2], says("weld"));
  CHECK(planning::is_request_file(folder / "request.yaml"));
  CHECK(!is_scene_file(folder / "request.yaml"));
  CHECK(!planning::is_request_file(fixture("scenes/echoed.yaml")));
}

TEST_CASE_METHOD(Requests,
                 "A request's pose goal is in its header's frame, and what it holds is kept") {
  workspace.setup.base_position = {1, 0, 0};
  workspace.setup.base_rpy = {0, 0, std::numbers::pi / 2};
  const std::string text = R"(
motion_plan_request:
  start_state:
    attached_collision_objects:
    - {link_name: weld_link, object: {id: rod, pose: {}, primitives: [{type: 2, dimensions: [0.1]}]}}
  goal_constraints:
  - position_constraints:
    - header: {frame_id: base}
      link_name: weld_link
      target_point_offset: {z: 0.1}
      constraint_region: {primitives: [{type: 2, dimensions: [0.01]}], primitive_poses: [{position: [0.3, 0, 0.2]}]}
    orientation_constraints: [{header: {frame_id: base}, link_name: weld_link, orientation: [1, 0, 0, 0]}]
)";
  apply(text);
  apply(text);
  const PoseGoal goal = workspace.planning.pose_goal.value();
  CHECK(goal.link == find_link(*workspace.robot, "weld_link"));
  CHECK(glm::distance(goal.target.translation, {1, 0.3, 0.2}) < 1e-12);
  CHECK(glm::distance(goal.target.rotation * glm::dvec3(1, 0, 2), {0, 1, -2}) < 1e-12);
  CHECK(goal.offset == glm::dvec3(0, 0, 0.1));
  CHECK(!goal.position_only);
  REQUIRE(workspace.scene.objects.size() == 1);
  CHECK(workspace.scene.objects[0].holder == goal.link);
  apply(to_elbow);
  CHECK(!workspace.planning.pose_goal);
}

TEST_CASE_METHOD(Requests, "A request that cannot be honoured is refused, and changes nothing") {
  const Workspace before = workspace;
  const std::string head = "group_name: arm\n";
  const std::string to_joint =
      "goal_constraints: [{joint_constraints: [{position: 0.5, joint_name: ";
  const std::vector<std::pair<std::string, std::string>> cases{
      {"path_constraints: {orientation_constraints: [{link_name: base}]}\n" + to_elbow,
       "along the way"},
      {"max_cartesian_speed: 0.1\n" + to_elbow, "cannot be limited"},
      {"max_velocity_scaling_factor: 50\n" + to_elbow, "from 0 to 1"},
      {"start_state: {joint_state: {name: [spin, elbo], position: [0, 0]}}\n" + to_elbow, "'elbo'"},
      {"start_state: {joint_state: {name: [spin, spin], position: [0, 1]}}\n" + to_elbow, "twice"},
      {"start_state: {multi_dof_joint_state: {joint_names: [v], transforms: [{translation: [1, 2, "
       "0]}]}}\n" +
           to_elbow,
       "--base 1,2,0,"},
      {"goal_constraint: []\n", "is not a key"},
      {"goal_constraints: []\n", "no goal"},
      {"goal_constraints: [{orientation_constraints: [{link_name: base}]}]\n",
       "one position constraint"},
      {to_joint + "knee}]}]\n", "'knee'"},
      {to_joint + "jaw}]}]\n", "group 'arm' lacks"}};
  for (const auto& [text, cause] : cases) {
    CHECK_THROWS_WITH(apply(head + text), says("request.yaml, line 2") && says(cause));
    CHECK(workspace == before);
  }
}

}  // namespace
}  // namespace kinescope::test
