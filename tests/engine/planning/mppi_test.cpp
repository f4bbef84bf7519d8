#include <catch2/catch_approx.hpp>

#include "engine/collision/world_of.hpp"
#include "engine/planning/mppi_pursuit.hpp"
#include "engine/planning/planning.hpp"
#include "engine/robot/coordinates.hpp"
#include "engine/robot/summary.hpp"
#include "tests/support/command.hpp"
#include "tests/support/devices.hpp"

namespace kinescope::test {
namespace {

using namespace planning;
using Catch::Approx;
using Rows = std::vector<std::vector<double>>;

constexpr double tick = Pursuit::tick;

/// The Panda's hand goes from (0.33, -0.46) to (0.33, 0.46), about 0.2 m up.
Workspace swing() {
  static const Workspace panda(load_robot("panda"));
  Workspace workspace = panda;
  workspace.choose_group(find_group(*workspace.robot, "arm"));
  workspace.move.start = {-0.95, 0.35, 0, -2.05, 0, 2.4, -0.15, 0.04};
  workspace.move.goal = {0.95, 0.3, 0.1, -2.1, 0, 2.3, 1.2, 0.04};
  workspace.planning = {.planner = PlannerKind::mppi, .time_limit = 60, .rollouts = 128};
  return workspace;
}

void add(Workspace& workspace, const Solid& solid, const glm::dvec3& place) {
  workspace.scene.objects.push_back({"obstacle", {.translation = place}, {solid}});
}

Workspace swing_past_post() {
  Workspace workspace = swing();
  add(workspace, {.form = Form::cylinder, .radius = 0.05, .length = 0.5}, {0.55, 0, 0.2});
  return workspace;
}

Placement tool_at(const Workspace& workspace, const std::vector<double>& q) {
  return placement_in(link_poses_at(workspace.tree(), q), workspace.setup.tool);
}

/// A live controller, with fixed sizes, and all the states that it has gone through.
struct Drive {
  Drive(Workspace given, Device device, int threads = 1)
      : workspace(std::move(given)),
        sizes(mppi_sizes(workspace.planning, device)),
        controller(workspace, ComputeOptions{.threads = threads}.config(device)) {
    controller.reset(workspace.move.start, workspace.planning.seed, tick);
    follow();
  }

  void follow() {
    controller.follow(workspace, world_of(*workspace.robot, workspace.scene), workspace.move.goal);
  }

  void run(double seconds, size_t ticks = 3) {
    for (long frame = 0; frame < std::lround(seconds / tick / ticks); ++frame) {
      const auto done = controller.advance(sizes, ticks);
      const size_t width = q[0].size();
      for (auto row = done->way.begin(); row != done->way.end(); row += width)
        q.emplace_back(row, row + width);
      v.push_back(controller.v());
      vetoes += done->is_vetoed ? 1 : 0;
    }
  }

  /// Of the true shapes, at four points in each tick.
  double least_clearance() const {
    std::vector<double> rows;
    for (size_t i = 0; i + 4 < 4 * q.size(); ++i) {
      for (size_t k = 0; k < q[0].size(); ++k)
        rows.push_back(std::lerp(q[i / 4][k], q[i / 4 + 1][k], 0.25 * (i % 4)));
    }
    Checker checker;
    checker.follow(workspace.tree(), world_of(*workspace.robot, workspace.scene));
    return std::ranges::min(checker.nearest(rows), {}, &Nearest::clearance).clearance;
  }

  Workspace workspace;
  MppiSizes sizes;
  MppiController controller;
  Rows q{workspace.move.start};
  Rows v{std::vector<double>(q[0].size())};  ///< After each frame.
  int vetoes = 0;
};

DEVICE_TEST("MPPI goes straight through open space, and settles without overshoot") {
  Drive drive(swing(), device);
  drive.run(9);
  const Move& move = drive.workspace.move;
  double length = 0;
  for (size_t i = 1; i < drive.q.size(); ++i) length += joint_distance(drive.q[i - 1], drive.q[i]);
  CHECK(length == Approx(joint_distance(move.start, move.goal)).epsilon(1e-4));
  CHECK(joint_distance(drive.q.back(), move.goal) < 1e-6);
  CHECK(drive.q.back()[7] == 0.04);
}

DEVICE_TEST("MPPI keeps position, velocity, acceleration and torque limits") {
  Workspace workspace = swing_past_post();
  workspace.planning.rollouts = 64;
  for (int k = 0; k < 7; ++k) workspace.setup.limits[{k, 3}] = 8;
  workspace.setup.limits[{0, 5}] = 4;
  workspace.setup.limits[{0, 1}] = workspace.move.goal[0];
  workspace.setup.limits[{6, 2}] = 0.8;
  Drive drive(workspace, device);
  drive.run(5, 1);
  CHECK(drive.controller.distance() < 1e-3);

  // The base's torque and the wrist's speed are what hold it back.
  MotionKernels kernels(workspace, {});
  const std::vector<Limits> limits = workspace.limits();
  std::vector<Limits> most(7, {0, -unlimited, 0, 0, 0, 0});
  double mismatch = 0;
  for (size_t i = 0; i + 1 < drive.q.size(); ++i) {
    std::vector<double> a(8);
    for (size_t k = 0; k < 8; ++k) a[k] = (drive.v[i + 1][k] - drive.v[i][k]) / tick;
    const std::vector<double> tau = kernels.torques(drive.q[i], drive.v[i], a);
    for (size_t k = 0; k < 7; ++k) {
      const double speed = (drive.q[i + 1][k] - drive.q[i][k]) / tick;
      mismatch = std::max(mismatch, std::abs(speed - drive.v[i][k] - a[k] * tick / 2));
      most[k].upper = std::max(most[k].upper, drive.q[i][k]);
      most[k].velocity = std::max(most[k].velocity, std::abs(speed));
      most[k].acceleration = std::max(most[k].acceleration, std::abs(a[k]));
      most[k].effort = std::max(most[k].effort, std::abs(tau[k]));
    }
  }
  CHECK(mismatch < 1e-7);
  for (size_t k = 0; k < 7; ++k) {
    for (const auto& [name, member] : std::span(limit_kinds).subspan(1)) {
      CAPTURE(k, name);
      CHECK(most[k].*member <= limits[k].*member + 1e-6);
    }
  }
  CHECK(most[0].effort == Approx(4));
  CHECK(most[6].velocity == Approx(0.8).epsilon(0.01));
}

DEVICE_TEST("MPPI goes round a post, by a way that only the seed decides") {
  Workspace workspace = swing_past_post();
  workspace.planning.rollouts = 300;
  workspace.choose_group({});
  Drive drive(workspace, device);
  drive.run(1, 6);
  Drive again(workspace, device, 2);
  again.run(1, 6);
  CHECK(again.q == drive.q);
  workspace.planning.seed = 1;
  Drive other(workspace, device);
  other.run(1, 6);
  CHECK(other.q != drive.q);

  drive.run(6, 6);
  CHECK(drive.controller.distance() < 1e-3);
  CHECK(drive.least_clearance() > 1e-3);
  CHECK(std::ranges::all_of(drive.q, [](const auto& q) { return q[7] == 0.04; }));
}

DEVICE_TEST("MPPI stops short of a thin screen that appears where its plan goes") {
  Workspace workspace = swing();
  workspace.planning.horizon = 8;  // Less than it needs to brake.
  for (int k = 0; k < 7; ++k) workspace.setup.limits[{k, 3}] = k == 0 ? 0.8 : 0.1;
  workspace.move.goal = workspace.move.start;
  workspace.move.goal[0] = 2.5;
  Drive drive(workspace, device);
  drive.run(0.5);
  add(drive.workspace, {.form = Form::box, .size = {0.001, 2, 3}}, {0, 1.2, 0});
  drive.follow();
  drive.run(30, 12);
  CHECK(drive.least_clearance() > 0);
  CHECK(drive.q.back()[0] > 0.5);
}

DEVICE_TEST("MPPI takes no step into what its rollouts cannot see, and learns its way round") {
  Workspace workspace = swing();
  workspace.move.start = {-0.45, 1.08, 0.28, -2.33, -2.83, 0.75, -1.45, 0.02};
  workspace.move.goal = {-1.38, 0.09, -0.69, -2.96, 1.99, 1.39, 2.76, 0.02};
  Drive drive(workspace, device);
  // Spheres this large all overlap, and so tell it nothing.
  World world = *world_of(*workspace.robot, workspace.scene);
  for (Part& part : world.parts) {
    part.excess += 0.5;
    for (Ball& ball : part.balls) ball.radius += 0.5;
  }
  drive.controller.follow(workspace, std::make_shared<World>(world), workspace.move.goal);
  drive.run(12, 12);
  CHECK(drive.vetoes > 0);
  CHECK(drive.least_clearance() > 0);
  CHECK(drive.controller.distance() < 1e-2);
}

DEVICE_TEST("MPPI waits beside a goal that is taken, and does not fidget") {
  Workspace workspace = swing();
  add(workspace, {.radius = 0.09}, tool_at(workspace, workspace.move.goal).translation);
  Drive drive(workspace, device);
  CHECK_FALSE(drive.controller.is_goal_free());
  drive.run(12, 6);
  CHECK(drive.controller.distance() < 0.6);
  CHECK(joint_distance(drive.q.back(), drive.q[drive.q.size() - 60]) < 0.01);
  CHECK(drive.least_clearance() > 0);
}

DEVICE_TEST("MPPI dodges a ball that passes through its goal, and leaves one dropped on it") {
  Workspace workspace = swing();
  workspace.planning.rollouts.reset();
  workspace.move.start[0] = 0;
  workspace.move.goal = workspace.move.start;
  const glm::dvec3 hand = tool_at(workspace, workspace.move.goal).translation;
  add(workspace, {.radius = 0.08}, hand + glm::dvec3(0, -0.7, 0));
  Drive drive(workspace, device);
  glm::dvec3& ball = drive.workspace.scene.objects[0].placement.translation;
  double least = open_space;
  for (int frame = 0; frame < 70; ++frame) {
    ball.y += 0.02;
    drive.follow();
    drive.run(3 * tick);
    least = std::min(least, drive.controller.nearest().clearance);
  }
  CHECK(least > 0.005);
  drive.run(5, 6);
  CHECK(drive.controller.distance() < 1e-3);

  ball = hand;
  drive.follow();
  CHECK(drive.controller.nearest().clearance < -0.01);
  drive.run(3);
  CHECK(drive.controller.nearest().clearance > 0);
}

DEVICE_TEST("A pursuit follows a pose as it is dragged, and says when that is out of reach") {
  Workspace workspace = swing();
  const int tool = workspace.setup.tool;
  workspace.planning.pose_goal = {tool, tool_at(workspace, workspace.move.start)};
  glm::dvec3& target = workspace.planning.pose_goal->target.translation;
  Pursuit pursuit(workspace, ComputeOptions{.threads = 1}.config(device));
  Pursuit::Sighting seen;
  for (int frame = 0; frame < 60; ++frame) {
    if (frame < 15) target += glm::dvec3(0, 0.02, 0.01);
    seen = pursuit.advance(workspace, 6);
  }
  CHECK(glm::distance(tool_at(workspace, seen.q).translation, target) < 2e-4);
  CHECK(glm::distance(seen.plan.points.back(), target) < 2e-4);
  CHECK(seen.rollouts.front().cost > seen.rollouts.back().cost);
  CHECK(seen.time == Approx(6));

  target.x = 3;
  CHECK_THAT(pursuit.advance(workspace, 1).remark, says("out of reach"));
  pursuit.restart();
  CHECK(pursuit.advance(workspace, 1).q == workspace.move.start);
}

DEVICE_TEST("MPPI plans to the exact goal, draws its rollouts, and reports a stall") {
  Workspace workspace = swing_past_post();
  Planning planner(workspace, {.device = device});
  const Plan plan = planner.plan(workspace, {.is_recorded = true});
  REQUIRE(plan.is_solved());
  CHECK(plan.device == device);
  CHECK(plan.path.front() == workspace.move.start);
  CHECK(plan.path.back() == workspace.move.goal);
  CHECK(plan.path.size() > 2);
  CHECK(plan.timed->violations.empty());
  CHECK(planner.plan(workspace).path == plan.path);
  CHECK(std::ranges::count(plan.strokes, true, &Stroke::lasts) == std::ssize(plan.strokes) / 25);
  CHECK(plan.strokes.front().cost > 0);
  CHECK(plan.strokes.back().step + size_t{1} == plan.steps);

  const std::atomic<bool> cancel = true;
  CHECK(planner.plan(workspace, {.cancel = &cancel}).outcome == planning::Outcome::cancelled);
  workspace.planning.horizon = 1000;
  CHECK_THROWS_WITH(planner.plan(workspace), says("from 8 to 200 steps"));

  // Its limits keep the arm from folding or rising out of the way of a wall.
  workspace = swing();
  workspace.planning.horizon = 16;
  for (const int k : {1, 2, 3}) {
    workspace.setup.limits[{k, 0}] = workspace.move.start[k] - 0.15;
    workspace.setup.limits[{k, 1}] = workspace.move.start[k] + 0.15;
  }
  add(workspace, {.form = Form::box, .size = {2, 0.01, 3}}, {1.25, 0, 0});
  const Plan stalled = planner.plan(workspace);
  CHECK(stalled.outcome == planning::Outcome::local_minimum);
  CHECK_THAT(stalled.why, says("stalled"));
  CHECK(stalled.path.back()[0] > -0.7);
}

TEST_CASE("MPPI holds a floating base, and refuses to move it") {
  Workspace workspace(load_robot("go2"));
  workspace.planning = {.planner = PlannerKind::mppi, .time_limit = 60, .rollouts = 32};
  workspace.move.goal[8] += 0.4;
  Planning planner(workspace, {.device = Device::cpu});
  CHECK(planner.plan(workspace).is_solved());
  workspace.move.goal[0] += 1;
  CHECK_THAT(planner.plan(workspace).why, says("only hinges and sliders"));
}

TEST_CASE("MPPI looks at the watch often until it has timed its rows, which changes no result") {
  const Workspace workspace = swing_past_post();
  const auto frame_on = [&](int threads, size_t& looks) {
    MppiController controller(workspace, {.threads = threads});
    controller.reset(workspace.move.start, 1);
    controller.follow(workspace, world_of(*workspace.robot, workspace.scene), workspace.move.goal);
    return controller.advance({128, 16}, 1, 128, [&] { return ++looks == 0; })->outlook;
  };
  size_t looks = 0;
  const Mppi::Outlook one = frame_on(1, looks);
  CHECK(looks >= 10);
  const Mppi::Outlook two = frame_on(2, looks);
  CHECK(one.costs == two.costs);
  CHECK(one.plan == two.plan);
}

DEVICE_TEST("MPPI's choice is as good as its best rollout, whatever the count") {
  for (const size_t rollouts : {17, 128}) {
    Drive drive(swing_past_post(), device);
    const Mppi::Outlook outlook = drive.controller.advance({rollouts, 31}, 1, 128)->outlook;
    REQUIRE(outlook.costs.size() == rollouts);
    CHECK(outlook.cost <= 1.0001 * std::ranges::min(outlook.costs));
  }
}

TEST_CASE("MPPI's kernels compile for a GPU") {
  for (CompileRequest source : Mppi::cuda_sources(swing().tree(), {.device = Device::cuda})) {
    source.architecture = 90;
    CHECK(compile_to_cubin(source).starts_with("\177ELF"));
  }
}

TEST_CASE("A GPU's rollouts and costs are the CPU's", "[gpu]") {
  const auto first_frame = [](Device device) {
    return Drive(swing_past_post(), device).controller.advance({8192, 50}, 1, 128)->outlook;
  };
  const Mppi::Outlook gpu = first_frame(available(Device::cuda));
  const Mppi::Outlook cpu = first_frame(Device::cpu);
  const auto share_alike = [](const std::vector<float>& a, const std::vector<float>& b) {
    double alike = 0;
    for (size_t i = 0; i < a.size(); ++i)
      alike += std::abs(a[i] - b.at(i)) < 1e-3 * (1 + std::abs(a[i])) ? 1 : 0;
    return alike / a.size();
  };
  CHECK(share_alike(gpu.rollouts, cpu.rollouts) > 0.99);
  CHECK(share_alike(gpu.costs, cpu.costs) > 0.9);
  CHECK(gpu.cost == Approx(cpu.cost).epsilon(0.01));
}

}  // namespace
}  // namespace kinescope::test
