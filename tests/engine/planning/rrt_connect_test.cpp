#include <catch2/matchers/catch_matchers_string.hpp>
#include <glm/geometric.hpp>

#include "engine/planning/planning.hpp"
#include "engine/planning/posing.hpp"
#include "engine/planning/request_file.hpp"
#include "engine/robot/summary.hpp"
#include "engine/scene/scene_file.hpp"
#include "kernels/planning/path_finder.hpp"
#include "kernels/planning/track.hpp"
#include "tests/support/devices.hpp"
#include "tests/support/files.hpp"
#include "tests/support/solids.hpp"

using namespace kinescope;
using namespace kinescope::planning;
using Catch::Approx;
using Catch::Matchers::ContainsSubstring;

namespace {

constexpr double radius = 0.02;

/// Balls that each slide in x and y, so that a test can measure their clearances by itself.
Workspace pucks(int count = 1) {
  std::string urdf = R"(<robot name="pucks"><link name="base"/>)";
  for (int i = 0; i < count; ++i) {
    urdf += formatted(R"(<link name="rail{0}"/>
      <link name="puck{0}"><collision><geometry><sphere radius="{1}"/></geometry></collision></link>
      <joint name="x{0}" type="prismatic"><parent link="base"/><child link="rail{0}"/>
        <axis xyz="1 0 0"/><limit lower="-1" upper="1"/></joint>
      <joint name="y{0}" type="prismatic"><parent link="rail{0}"/><child link="puck{0}"/>
        <axis xyz="0 1 0"/><limit lower="-1" upper="1"/></joint>)",
                      i, radius);
  }
  const test::ScratchFolder folder;
  Workspace workspace(load_robot(folder.write("pucks.urdf", urdf + "</robot>")));
  workspace.move.start = {-0.8, 0};
  workspace.move.goal = {0.8, 0};
  if (count == 2) workspace.scene.allowed[name_pair("puck0", "puck1")] = false;
  return workspace;
}

/// A foil across x, from one y to another.
void add_wall(Workspace& workspace, double x, double from, double to) {
  workspace.scene.objects.push_back({formatted("wall{}", workspace.scene.objects.size()),
                                     {.translation = {x, (from + to) / 2, 0}},
                                     {test::box({1e-4, to - from, 1})}});
}

/// Over the timed curve, from plane geometry alone.
double least_clearance(const Workspace& workspace, const Plan& plan) {
  const std::vector<double> times = even_times(0, plan.timed->duration(), 20'000);
  const size_t width = workspace.move.start.size();
  std::vector<double> q(times.size() * width), rates(q.size());
  plan.timed->sample(workspace.tree(), times, {q, rates, rates, times.size()});
  double least = unlimited;
  for (size_t i = 0; i < q.size(); i += 2) {
    const glm::dvec3 centre(q[i], q[i + 1], 0);
    for (const SceneObject& wall : workspace.scene.objects) {
      const glm::dvec3 beyond =
          glm::abs(centre - wall.placement.translation) - wall.solids[0].size / 2.0;
      least = std::min(least, glm::length(glm::max(beyond, 0.0)) - radius);
    }
    if (i % width == 2)
      least = std::min(least, std::hypot(q[i] - q[i - 2], q[i + 1] - q[i - 1]) - 2 * radius);
  }
  return least;
}

Plan plan_on(Device device, const Workspace& workspace, const PlanOptions& options = {}) {
  return Planning(workspace, {.device = device}).plan(workspace, options);
}

Workspace in_a_shelf() {
  Workspace workspace(load_robot("panda", {.visuals = false}));
  workspace.scene = load_scene("shelf", *workspace.robot);
  workspace.move.start = {0.62, 0.71, 0.14, -0.95, -0.55, 2.15, 0.38, 0.02};
  workspace.move.goal = {2.43, 0.59, -0.26, -2.19, -0.42, 1.4, 1.16, 0.02};
  return workspace;
}

}  // namespace

DEVICE_TEST("RRT-Connect winds through foils that its probes step over") {
  Workspace workspace = pucks();
  add_wall(workspace, -0.3, -2, 0.6);
  add_wall(workspace, 0.3, -0.6, 2);
  Planning planning(workspace, {.device = device});
  for (workspace.planning.seed = 0; workspace.planning.seed < 8; ++workspace.planning.seed) {
    const Plan plan = planning.plan(workspace, {.is_recorded = true});
    REQUIRE(plan.is_solved());
    CHECK(plan.device == device);
    CHECK(plan.move->start == workspace.move.start);
    CHECK(plan.move->goal == workspace.move.goal);
    CHECK(plan.timed->violations.empty());
    CHECK(!plan.strokes.empty());
    const Quality quality = planning.quality_of(workspace, plan);
    const double clearance = least_clearance(workspace, plan);
    CHECK(clearance > 0);
    CHECK(quality.clearance == Approx(clearance).margin(0.005));
    // A taut string round both ends.
    const double shortest = 2 * std::hypot(0.5, 0.6) + std::hypot(0.6, 1.2);
    CHECK(quality.length > shortest);
    double taut = 0;
    for (size_t i = 1; i < plan.path.size(); ++i)
      taut += joint_distance(plan.path[i - 1], plan.path[i]);
    CHECK(taut < 1.5 * shortest);
    CHECK(quality.length < 1.3 * taut);
    CHECK(quality.tool_length == Approx(quality.length).epsilon(1e-4));
  }
}

TEST_CASE("A search at a resolution gives no plan that passes through a foil") {
  Workspace workspace = pucks();
  add_wall(workspace, 0.05, -0.5, 0.5);
  workspace.move.start = {-1, -0.2};
  workspace.move.goal = {1, 0.2};
  workspace.planning.resolution = 1;
  const Quest quest = Poser().pose(workspace).query.quest;
  REQUIRE(PathFinder(quest.tree, {})
              .find({&quest, 1}, {.resolution = 1}, [] { return false; })[0]
              .points.size() == 2);
  const Plan plan = plan_on(Device::cpu, workspace);
  REQUIRE(plan.is_solved());
  CHECK(least_clearance(workspace, plan) > 0);
}

DEVICE_TEST("RRT-Connect finds a gap with a millimetre to spare") {
  Workspace workspace = pucks();
  add_wall(workspace, 0, -2, 0.5 - radius - 0.001);
  add_wall(workspace, 0, 0.5 + radius + 0.001, 2);
  workspace.planning.time_limit = 300;
  const Plan plan = plan_on(device, workspace);
  REQUIRE(plan.is_solved());
  CHECK(least_clearance(workspace, plan) > 0);
}

DEVICE_TEST("Two limbs are planned apart, or together where each is in the other's way") {
  Workspace workspace = pucks(2);
  add_wall(workspace, 0, -0.7, 0.7);
  workspace.move.start = {-0.8, 0.3, -0.8, -0.3};
  const bool swaps = GENERATE(false, true);
  workspace.move.goal = {0.8, 0.3, 0.8, -0.3};
  if (swaps) workspace.move.goal = {-0.8, -0.3, -0.8, 0.3};
  const Plan plan = plan_on(device, workspace);
  REQUIRE(plan.is_solved());
  CHECK(plan.move->goal == workspace.move.goal);
  CHECK(least_clearance(workspace, plan) > 0);
}

DEVICE_TEST("A seed reproduces a plan, alone or in a batch") {
  std::vector<Workspace> workspaces(5, in_a_shelf());
  for (unsigned seed = 0; Workspace& one : workspaces) one.planning.seed = seed++;
  workspaces[1].setup.base_position.z = 0.001;
  Planning planning(workspaces[0], {.device = device});
  const std::vector<Plan> plans = planning.plan_all(workspaces);
  for (size_t i = 0; i < plans.size(); ++i) {
    REQUIRE(plans[i].is_solved());
    CHECK(plans[i].move == planning.plan(workspaces[i]).move);
  }
  CHECK(plans[0].move != plans[2].move);
}

DEVICE_TEST("An impossible problem ends at its time limit, or when it is cancelled") {
  Workspace workspace = pucks();
  add_wall(workspace, 0, -2, 2);
  workspace.planning.time_limit = 0.2;
  const Plan plan = plan_on(device, workspace);
  CHECK(plan.outcome == Outcome::out_of_time);
  CHECK_THAT(plan.why, ContainsSubstring("0.2 s"));
  CHECK(!plan.move);
  CHECK(plan.path.front() == workspace.move.start);
  CHECK(plan.path.back()[0] > -0.3);

  workspace.planning.time_limit = longest_time_limit;
  const std::atomic<bool> cancel = true;
  CHECK(plan_on(device, workspace, {.cancel = &cancel}).outcome == Outcome::cancelled);
}

TEST_CASE("A plan says what is wrong with its ends") {
  Workspace workspace = pucks();
  add_wall(workspace, 0, -0.5, 0.5);
  const auto expect = [&](Outcome outcome, const char* words) {
    const Plan plan = plan_on(Device::cpu, workspace);
    CHECK(plan.outcome == outcome);
    CHECK_THAT(plan.why, ContainsSubstring(words));
    CHECK(plan.path.size() == 1);
  };
  SECTION("start") {
    workspace.move.start = {-0.01005, 0};
    expect(Outcome::start_collides, "puck0 is 10.0 mm deep in wall0");
  }
  SECTION("goal") {
    workspace.move.goal = {0.01, 0};
    expect(Outcome::goal_collides, "wall0");
  }
  SECTION("past a limit") {
    workspace.move.goal = {1.1, 0};
    expect(Outcome::goal_out_of_reach, "x0 is at 1.1");
    CHECK(plan_on(Device::cpu, workspace, {.ignores_limits = true}).timed->violations.size() == 1);
  }
  SECTION("a pose") {
    workspace.planning.pose_goal = {2, {.translation = {0.5, 0, 0.25}}};
    expect(Outcome::goal_out_of_reach, "250.0 mm");
    workspace.planning.pose_goal = {2, {.translation = {0, 0.25, 0}}};
    expect(Outcome::goal_collides, "wall0");
  }
}

TEST_CASE("A limb that has nowhere to go may keep touching something") {
  Workspace workspace = pucks(2);
  add_wall(workspace, 0, -0.5, 0.5);
  workspace.move.start = {-0.8, 0, 0.01, 0.2};
  workspace.move.goal = {0.8, 0, 0.01, 0.2};
  const Plan plan = plan_on(Device::cpu, workspace);
  REQUIRE(plan.is_solved());
  for (const std::vector<double>& q : plan.path)
    CHECK(std::pair(q[2], q[3]) == std::pair(0.01, 0.2));
  workspace.move.goal[2] = 0.5;
  CHECK(plan_on(Device::cpu, workspace).outcome == Outcome::start_collides);
}

TEST_CASE("A plan eases off what its start only touches") {
  Workspace workspace = pucks();
  add_wall(workspace, 0, -0.5, 0.5);
  workspace.move.start = {-radius + 1e-4, 0};
  const Plan plan = plan_on(Device::cpu, workspace);
  REQUIRE(plan.is_solved());
  CHECK(plan.move->start == workspace.move.start);
  CHECK(least_clearance(workspace, plan) == Approx(-1.5e-4));
}

TEST_CASE("A plan reaches a pose goal, and leaves joints outside its group") {
  Workspace workspace = in_a_shelf();
  workspace.choose_group(find_group(*workspace.robot, "arm"));
  const Tree tree = workspace.tree();
  const int hand = find_link(*workspace.robot, "panda_hand");
  const glm::dvec3 offset(0, 0, 0.1);
  const auto point_at = [&](const std::vector<double>& q) {
    return placement_in(link_poses_at(tree, q), hand) * Placement{.translation = offset};
  };
  const Placement target = point_at(workspace.move.goal);
  workspace.planning.pose_goal = {hand, target, offset};
  workspace.move.goal = workspace.move.start;
  const Plan plan = plan_on(Device::cpu, workspace);
  REQUIRE(plan.is_solved());
  const Placement reached = point_at(plan.move->goal);
  CHECK(glm::distance(reached.translation, target.translation) < 1e-4);
  for (int axis = 0; axis < 3; ++axis)
    CHECK(glm::distance(reached.rotation[axis], target.rotation[axis]) < 1e-3);
  for (const std::vector<double>& q : plan.path) CHECK(q[7] == 0.02);

  workspace.planning.pose_goal.reset();
  workspace.move.goal[7] = 0.03;
  CHECK_THAT(plan_on(Device::cpu, workspace).notes.at(0), ContainsSubstring("panda_finger_joint1"));
}

TEST_CASE("A floating robot is planned for") {
  Workspace workspace(load_robot("ur5", {.floating = true, .visuals = false}));
  workspace.move.goal = workspace.move.start;
  std::ranges::copy(std::array{0.5, 0.2, 0.0, 0.0, 0.0, 0.6, 0.8}, workspace.move.goal.begin());
  const Plan plan = plan_on(Device::cpu, workspace);
  REQUIRE(plan.is_solved());
  CHECK(plan.move->goal == workspace.move.goal);
}

TEST_CASE("Each instruction set finds paths whose lines are free") {
  const auto instructions =
      GENERATE(InstructionSet::interpreted, InstructionSet::avx2, InstructionSet::avx512);
  if (instructions > cpu_info().instructions) SKIP("This CPU lacks them.");
  const Quest quest = Poser().pose(in_a_shelf()).query.quest;
  const FoundPath found =
      PathFinder(quest.tree, {.instructions = instructions}).find({&quest, 1}, {}, [] {
        return false;
      })[0];
  REQUIRE(found.is_found);
  std::vector<double> rows;
  for (size_t i = 1; i < found.points.size(); ++i) {
    for (const double share : even_times(0, 1, 500)) {
      for (size_t k = 0; k < quest.start.size(); ++k)
        rows.push_back(std::lerp(found.points[i - 1][k], found.points[i][k], share));
    }
  }
  Checker checker;
  checker.follow(quest.tree, quest.world);
  CHECK(std::ranges::count(checker.verdicts(rows), true, &std::optional<PartPair>::has_value) == 0);
}

TEST_CASE("NVRTC compiles the search") {
  const auto placings =
      lanes::placings_of(pucks().tree(), {.device = Device::cuda, .precision = Precision::f32});
  CHECK(!compile_to_cubin(lanes::gpu_track_source(placings)).empty());
}

DEVICE_TEST("RRT-Connect solves MotionBenchMaker's problems") {
  const std::filesystem::path folder = test::optional_data("panda");
  const Workspace empty(load_robot(folder / "panda_spherized.urdf",
                                   {.visuals = false, .srdf = folder / "panda.srdf"}));
  std::vector<Workspace> workspaces;
  for (const auto& set : std::filesystem::directory_iterator(folder / "problems")) {
    for (const char* number : {"0001.yaml", "0002.yaml", "0004.yaml"}) {
      Workspace& workspace = workspaces.emplace_back(empty);
      workspace.scene = read_scene(set.path() / (std::string("scene") + number), *empty.robot);
      apply_request(set.path() / (std::string("request") + number), workspace);
    }
  }
  CHECK(std::ranges::count(Planning(empty, {.device = device}).plan_all(workspaces), true,
                           &Plan::is_solved) == 21);
}
