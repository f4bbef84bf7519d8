#include <catch2/catch_approx.hpp>
#include <catch2/catch_test_macros.hpp>
#include <catch2/generators/catch_generators.hpp>
#include <nlohmann/json.hpp>

#include <random>

#include "engine/io/files.hpp"
#include "engine/motion/move_timer.hpp"
#include "engine/robot/dial.hpp"
#include "tests/support/files.hpp"

namespace kinescope::test {
namespace {

using Catch::Approx;

/// The largest share of a limit that is used, at many more times than the timing looked at.
double worst_share(const Workspace& workspace, const TimedMove& timed, MoveTimer& timer) {
  const Tree& tree = workspace.robot->tree;
  Samples samples(timer.kernels().stream());
  const std::vector<double> times = even_times(0, timed.duration(), 30'011);
  timed.sample(tree, times, samples.resize(tree, times.size()));
  timer.kernels().find_torques(samples);
  const double* v = samples.v.host().data();
  const double* a = samples.a.host().data();
  const double* tau = samples.tau.host().data();
  double worst = 0;
  for (size_t k = 0, width = tree.velocity_count; k < width; ++k) {
    const Limits& limits = timed.limits[k];
    for (size_t i = k, end = times.size() * width; i < end; i += width) {
      worst = std::fmax(
          std::fmax(worst, std::abs(v[i]) / limits.velocity),
          std::fmax(std::abs(a[i]) / limits.acceleration, std::abs(tau[i]) / limits.effort));
    }
  }
  return worst;
}

TEST_CASE("Optimal durations are toppra's, and keep the limits between samples") {
  for (const auto& one : nlohmann::json::parse(read_file(fixture("toppra/durations.json")))) {
    Workspace workspace(load_robot(one["robot"], {.visuals = false}));
    std::vector<Waypoint> poses;
    for (const auto& q : one["poses"]) poses.push_back({q.get<std::vector<double>>()});
    set_poses(workspace.move, poses);
    for (const int kind : {2, 3, 5}) {
      for (int k = 0; const double limit : one[limit_kinds[kind].name])
        workspace.setup.limits[{k++, kind}] = limit;
    }
    workspace.move.method = Pacing::optimal;
    MoveTimer timer(workspace, {});
    const TimedMove timed = timer.time(workspace);
    CAPTURE(one["robot"], poses.size(), one["acceleration"]);
    CHECK(timed.violations.empty());
    CHECK(timed.duration() == Approx(one["duration"].get<double>()).epsilon(0.005));
    CHECK(worst_share(workspace, timed, timer) < 1 + 1e-6);
  }
}

TEST_CASE("An optimal line is a trapezoid of velocity, or a triangle") {
  Workspace workspace(load_robot("pendulum", {.visuals = false}));
  workspace.setup.limits = {{{0, 2}, 2.0}, {{0, 3}, 4.0}};
  workspace.move.method = Pacing::optimal;
  const auto [goal, duration] = GENERATE(table<double, double>({{5, 3}, {0.25, 0.5}, {0, 0.01}}));
  workspace.move.goal = {goal};
  CHECK(MoveTimer(workspace, {}).time(workspace).duration() == Approx(duration).epsilon(1e-4));
}

TEST_CASE("Optimal timing keeps its limits where joints rest on their stops") {
  Workspace workspace(load_robot("panda", {.visuals = false}));
  workspace.move.method = Pacing::optimal;
  MoveTimer timer(workspace, {});
  std::mt19937 random(workspace.move.start.size());
  for (int move = 0; move < 12; ++move) {
    workspace.move.waypoints.assign(3, {});
    for (Waypoint& waypoint : workspace.move.waypoints) {
      for (const Limits& limits : workspace.limits())
        waypoint.q.push_back(std::lerp(limits.lower, limits.upper, random() % 3 / 2.0));
    }
    const TimedMove timed = timer.time(workspace);
    // Poses on the stops often fold the arm into itself.
    CHECK(timed.violations.size() == (timed.impact ? 1 : 0));
    CHECK(worst_share(workspace, timed, timer) < 1 + 1e-6);
  }
}

TEST_CASE("Every method keeps the limits along splines that double back") {
  Workspace workspace(load_robot(GENERATE("pendulum", "panda", "rover"), {.visuals = false}));
  const Tree& tree = workspace.robot->tree;
  const std::vector<Dial> dials = dials_of(tree, workspace.limits(), tree.independent_joints());
  std::mt19937 random(tree.velocity_count);
  for (int i = 0; i < 5; ++i)
    workspace.move.waypoints.push_back({randomised(tree, dials, workspace.move.start, random)});
  MoveTimer timer(workspace, {});
  double quintic = 0;
  for (const Pacing method : pacings) {
    workspace.move.method = method;
    const TimedMove timed = timer.time(workspace);
    CAPTURE(workspace.robot->name, to_string(method));
    CHECK(timed.violations.empty());
    CHECK(worst_share(workspace, timed, timer) < 1 + 1e-6);
    if (method == Pacing::quintic) quintic = timed.duration();
    if (method == Pacing::optimal) CHECK(timed.duration() < 0.85 * quintic);
  }
}

}  // namespace
}  // namespace kinescope::test
