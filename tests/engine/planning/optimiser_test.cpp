#include <catch2/catch_approx.hpp>
#include <catch2/generators/catch_generators.hpp>

#include <future>
#include <numbers>

#include "engine/collision/checker.hpp"
#include "engine/collision/world_of.hpp"
#include "engine/motion/chords.hpp"
#include "engine/planning/planning.hpp"
#include "engine/robot/summary.hpp"
#include "kernels/optimiser/descent.hpp"
#include "kernels/optimiser/penalty.hpp"
#include "kernels/planning/quest.hpp"
#include "tests/support/devices.hpp"
#include "tests/support/kernels.hpp"
#include "tests/support/solids.hpp"

namespace kinescope::test {
namespace {

using Catch::Approx;
using optimiser::Curve;
using planning::Outcome;
using planning::Plan;
using planning::Planning;
using std::numbers::pi;

Workspace optimising(const std::string& robot, Numbers start, Numbers goal) {
  Workspace workspace(load_robot(robot, {.visuals = false}));
  std::ranges::copy(start, workspace.move.start.begin());
  std::ranges::copy(goal, workspace.move.goal.begin());
  workspace.planning = {.planner = PlannerKind::optimiser, .time_limit = 60};
  return workspace;
}

void add_box(Workspace& workspace, const glm::dvec3& size, const glm::dvec3& centre) {
  workspace.scene.objects.push_back({.name = formatted("box {}", workspace.scene.objects.size()),
                                     .placement = {.translation = centre},
                                     .solids = {box(size)}});
}

/// A post stands in the way of the straight line.
Workspace panda_at_a_post() {
  Workspace workspace = optimising("panda", {-1, 0.3, 0, -1.8, 0, 2.1, 0.8, 0.01},
                                   {1, 0.3, 0, -1.8, 0, 2.1, 0.8, 0.03});
  add_box(workspace, {0.3, 0.02, 0.6}, {0.6, 0, 0.3});
  return workspace;
}

/// From the positions alone, at many times: the ends, the limits and the true shapes.
void check_motion(const Workspace& workspace, const Plan& plan) {
  REQUIRE(plan.is_solved());
  CHECK(std::ranges::none_of(plan.notes,
                             [](const auto& note) { return note.starts_with("No opt"); }));
  const Tree tree = workspace.tree();
  constexpr size_t count = 1000;
  const size_t width = tree.position_count;
  Numbers q(count * width), v(count * tree.velocity_count), a = v;
  plan.timed->sample(tree, even_times(0, plan.timed->duration(), count), {q, v, a, count});
  CHECK(joint_distance(std::span(q).first(width), workspace.move.start) < 1e-12);
  CHECK(joint_distance(std::span(q).last(width), workspace.move.goal) < 1e-12);

  const double step = plan.timed->duration() / (count - 1);
  const Numbers tau = outputs_of("inverse-dynamics", {tree}, {}, {q, v, a}, count)[0];
  double worst = 0;
  for (const int link : tree.independent_joints()) {
    const Joint& joint = tree.links[link].joint;
    const Limits& limits = plan.timed->limits[joint.v_index];
    for (size_t i = 1; i + 1 < count && joint.velocity_count() == 1; ++i) {
      const double* at = &q[i * width + joint.q_index];
      const double before = *(at - width), after = at[width];
      worst = std::max({worst, 1 + *at - limits.upper, 1 + limits.lower - *at,
                        std::abs(after - *at) / step / limits.velocity,
                        std::abs(after - 2 * *at + before) / (step * step) / limits.acceleration,
                        std::abs(tau[i * tree.velocity_count + joint.v_index]) / limits.effort});
    }
  }
  CHECK(worst < 1 + 1e-5);
  Checker checker;
  checker.follow(tree, world_of(*workspace.robot, workspace.scene));
  CHECK(std::ranges::none_of(checker.verdicts(q), &std::optional<PartPair>::has_value));
}

TEST_CASE("A curve rounds a path's corners, and a spline through its waypoints follows it") {
  const Workspace workspace = optimising("double-pendulum", {}, {});
  const Curve corner = Curve::near({{0, 0}, {1, 0}, {1, 0}, {1, 1}}, 32);
  CHECK(joint_distance(corner.at(0.25), Numbers{0.5, 0}) < 0.005);
  CHECK(joint_distance(corner.at(0.5), Numbers{1, 0}) < 0.05);
  CHECK(joint_distance(corner.at(1), Numbers{1, 1}) < 1e-12);

  // Its speed varies threefold.
  const Curve curve{4, {0, 2, 0.3F, 0.05F, 1, -1, 0, 0.1F}};
  const Path path = Path::through(workspace.tree(), workspace.limits(), curve.waypoints(24));
  for (const double s : even_times(0, 1, 20)) {
    CHECK(joint_distance(path.position_at(s), curve.at(s)) < 0.003);
    for (const int order : {0, 1, 2}) {
      CHECK((curve.at(s + 1e-6, order)[0] - curve.at(s - 1e-6, order)[0]) / 2e-6 ==
            Approx(curve.at(s, order + 1)[0]).margin(1e-5));
    }
  }
}

TEST_CASE("No point of a robot strays from a path's chords by more than the tolerance") {
  const Workspace workspace = optimising(GENERATE("panda", "rover", "cart-pole"), {}, {});
  const Tree tree = workspace.tree();
  Path::Points points(4, workspace.move.start);
  for (size_t i = 0; i < points.size(); ++i) {
    for (size_t k = 0; k < points[i].size(); ++k) points[i][k] += std::sin(2.0 * i + k) / 2;
  }
  const Path path = Path::through(tree, std::vector<Limits>(tree.velocity_count), points);
  constexpr double reach = 0.2, tolerance = 1e-3;
  const Chords chords = chords_of(path, tree, reach, tolerance);
  double furthest = 0;
  for (size_t i = 1, width = tree.position_count; i < chords.progress.size(); ++i) {
    Numbers q(width);
    for (size_t k = 0; k < width; ++k)
      q[k] = std::lerp(chords.q[(i - 1) * width + k], chords.q[i * width + k], 0.45);
    const Numbers cut = link_poses_at(tree, q);
    const Numbers kept = link_poses_at(
        tree, path.position_at(std::lerp(chords.progress[i - 1], chords.progress[i], 0.45)));
    for (int link = 0; link < std::ssize(tree.links); ++link) {
      for (const glm::dvec3& point : {glm::dvec3(reach, 0, 0), {0, reach, 0}, {0, 0, reach}}) {
        furthest = std::max(furthest, glm::distance(placement_in(cut, link) * point,
                                                    placement_in(kept, link) * point));
      }
    }
  }
  CHECK(furthest < tolerance);
  CHECK(furthest > tolerance / 10);
}

DEVICE_TEST("A descent finds the least cost where calculus gives it") {
  // With no limits, the cost is a mean of squared bends, which a line makes least.
  const Workspace workspace = optimising("double-pendulum", {}, {});
  const optimiser::Bounds loose{.lower = -9, .upper = 9, .per_inset = 10, .is_free = 1};
  const optimiser::Objective objective{.bounds = {loose, loose}, .weights = {0, 0.1F, 0, 1}};
  const std::vector<optimiser::Guess> guesses{{Curve::near({{0, 0}, {2, -1}, {1, 2}}, 16)},
                                              {Curve::near({{0, 0}, {-3, 1}, {1, 2}}, 16)}};
  const InstructionSet instructions =
      std::min(GENERATE(InstructionSet::interpreted, InstructionSet::avx2, InstructionSet::avx512),
               cpu_info().instructions);
  optimiser::Descent descent(workspace.tree(), world_of(*workspace.robot, {}),
                             {.device = device, .instructions = instructions});
  descent.begin(objective, guesses);
  descent.iterate(1);
  CHECK(descent.guesses()[0].curve.terms == guesses[0].curve.terms);
  CHECK(descent.guesses()[0].cost > 20);
  descent.iterate(40);
  for (const auto& [curve, cost] : descent.guesses()) {
    CHECK(joint_distance(curve.at(0.3), Numbers{0.3, 0.6}) < 0.002);
    // What is left is the floor under a duration.
    CHECK(cost == Approx(std::pow(2 * 64 * 1e-8, 1 / 24.0)).margin(1e-3));
  }
}

TEST_CASE("The optimiser's kernels compile with NVRTC") {
  CHECK(compile_to_cubin(optimiser::stepper_source()).starts_with("\177ELF"));
  const Tree tree = optimising("rover", {}, {}).tree();
  const KernelEntry entry = optimiser::penalty_entry();
  KernelConfig config{.device = Device::cuda,
                      .precision = Precision::f32,
                      .layout = Layout::batch_last,
                      .live_parameters = true,
                      .batch = 4096};
  config.tuning = entry.default_tuning({tree}, config);
  CHECK(compile_to_cubin(entry.cuda_source({tree}, config)).starts_with("\177ELF"));
}

DEVICE_TEST("In the open, the optimiser comes between a quintic line and bang-bang") {
  const Workspace workspace = optimising("double-pendulum", {0, 0}, {0.9, 0.4});
  Workspace gentle = workspace;
  gentle.move.speed = 0.05;
  const Plan plan = Planning(gentle, {.device = device}).plan(gentle);
  REQUIRE(plan.is_solved());
  CHECK(plan.device == device);
  // Velocity is what limits it.
  CHECK(plan.timed->duration() < 0.9 * 1.875 * 0.9 / 0.4);
  CHECK(plan.timed->duration() > 0.9 / 0.4 + 0.4 / 0.6);
}

DEVICE_TEST("The optimiser goes round a post, sooner than RRT-Connect, and a seed repeats") {
  Workspace workspace = panda_at_a_post();
  Planning planning(workspace, {.device = device});
  const Plan plan = planning.plan(workspace, {.is_recorded = true});
  check_motion(workspace, plan);
  CHECK(plan.timed->legs.size() == 1);
  CHECK(planning.quality_of(workspace, plan).clearance > 0.003);
  CHECK(Planning(workspace, {.device = device, .threads = 1}).plan(workspace).move == plan.move);

  // Each guess is drawn at each iteration, and its cost never rises.
  std::map<int, double> costs;
  REQUIRE(plan.strokes.size() >= 4 * plan.steps);
  CHECK(std::ranges::is_sorted(plan.strokes, {}, &planning::Stroke::step));
  CHECK(std::ranges::all_of(plan.strokes, [&](const planning::Stroke& stroke) {
    double& cost = costs.try_emplace(stroke.family, unlimited).first->second;
    return !stroke.lasts && stroke.cost <= std::exchange(cost, stroke.cost.value());
  }));

  workspace.planning.guesses = 1;
  check_motion(workspace, planning.plan(workspace));
  workspace.planning.guesses = 40;
  workspace.move.method = Pacing::optimal;
  const Plan hurried = planning.plan(workspace);
  check_motion(workspace, hurried);
  CHECK(hurried.timed->duration() < plan.timed->duration());

  workspace = panda_at_a_post();
  workspace.planning.planner = PlannerKind::rrt_connect;
  CHECK(plan.timed->duration() < Planning(workspace, {}).plan(workspace).timed->duration());
}

DEVICE_TEST("The optimiser folds an arm that could not be lifted straight") {
  // Held out straight, it puts 11.8 N·m on the shoulder.
  Workspace workspace = optimising("double-pendulum", {0, 0}, {pi, 0});
  workspace.setup.limits[{0, limit_kinds.size() - 1}] = 9;
  Planning planning(workspace, {.device = device});
  check_motion(workspace, planning.plan(workspace));

  workspace.setup.limits[{0, limit_kinds.size() - 1}] = 2;
  workspace.planning.time_limit = 0.3;
  const Plan hopeless = planning.plan(workspace);
  CHECK(!hopeless.is_solved());
  CHECK(!hopeless.move);

  workspace.move.goal[0] = pi / 2;
  const Plan unheld = planning.plan(workspace);
  CHECK(unheld.outcome == Outcome::breaks_limits);
  CHECK(unheld.why.starts_with("The goal cannot be held. shoulder: torque reaches 11.77"));
  const Plan forced = planning.plan(workspace, {.ignores_limits = true});
  REQUIRE(forced.is_solved());
  CHECK(forced.timed->violations.at(0).quantity == Quantity::torque);
}

DEVICE_TEST("The optimiser steers a planar base, whichever way it faces") {
  Workspace workspace = optimising("rover", {-1.5, 0, 2.5}, {1.5, 0.2, 2.5});
  add_box(workspace, {0.3, 1, 1}, {0, 0, 0.5});
  Planning planning(workspace, {.device = device});
  const Plan plan = planning.plan(workspace);
  check_motion(workspace, plan);
  CHECK(planning.quality_of(workspace, plan).length < 4);
}

TEST_CASE("The optimiser leaves a still or tiny move as it is") {
  const Workspace workspace = optimising("double-pendulum", {1, 1}, {1 + GENERATE(0.0, 1e-5), 1});
  const Plan plan = Planning(workspace, {}).plan(workspace);
  REQUIRE(plan.is_solved());
  CHECK(plan.move->waypoints.empty());
  CHECK(plan.device == Device::cpu);
}

TEST_CASE("The optimiser refuses a count of guesses that is out of range") {
  Workspace workspace = optimising("double-pendulum", {0, 0}, {1, 1});
  workspace.planning.guesses = GENERATE(0, 100'001);
  CHECK_THROWS_AS(Planning(workspace, {}).plan(workspace), Error);
}

TEST_CASE("The optimiser gives RRT-Connect's path if time runs out in its first round") {
  Workspace workspace = panda_at_a_post();
  Planning planning(workspace, {.device = Device::cpu});
  REQUIRE(planning.plan(workspace).is_solved());
  workspace.planning.guesses = 100'000;
  workspace.planning.time_limit = 0.5;
  const Plan plan = planning.plan(workspace);
  REQUIRE(plan.is_solved());
  CHECK(plan.notes.back().ends_with("RRT-Connect's path."));
}

TEST_CASE("The optimiser gives up on a duration that is too short, and names one that will do") {
  Workspace workspace = panda_at_a_post();
  workspace.move.duration = 0.5;
  Planning planning(workspace, {.device = Device::cpu});
  const Plan plan = planning.plan(workspace);
  REQUIRE(plan.outcome == Outcome::breaks_limits);
  CHECK(plan.steps < 1000);
  workspace.move.duration = std::stod(plan.why.substr(plan.why.find("takes ") + 6));
  check_motion(workspace, planning.plan(workspace));
}

DEVICE_TEST("The optimiser ends at its time limit, or when it is cancelled") {
  Workspace workspace = optimising("cart-pole", {-0.8, 0}, {0.8, 0});
  add_box(workspace, {9, 0.02, 9}, {0, 0, 0});
  workspace.planning.time_limit = 0.05;
  Planning planning(workspace, {.device = device});
  const Plan plan = planning.plan(workspace);
  CHECK(plan.outcome == Outcome::out_of_time);
  CHECK(plan.path.front() == workspace.move.start);

  workspace.planning.time_limit = planning::longest_time_limit;
  std::atomic<bool> cancel = false;
  auto running = std::async([&] { return planning.plan(workspace, {.cancel = &cancel}); });
  running.wait_for(std::chrono::milliseconds(20));
  cancel = true;
  CHECK(running.get().outcome == Outcome::cancelled);
}

}  // namespace
}  // namespace kinescope::test
