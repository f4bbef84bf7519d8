#include <catch2/catch_approx.hpp>
#include <catch2/catch_get_random_seed.hpp>
#include <catch2/generators/catch_generators.hpp>
#include <nlohmann/json.hpp>

#include <numbers>
#include <random>

#include "engine/control/control_demos.hpp"
#include "engine/control/control_problem.hpp"
#include "engine/control/optimal_control.hpp"
#include "engine/io/files.hpp"
#include "engine/io/npz.hpp"
#include "engine/motion/trajectory_file.hpp"
#include "kernels/control/back_ends.hpp"
#include "kernels/dynamics/displacement.hpp"
#include "tests/support/command.hpp"
#include "tests/support/devices.hpp"
#include "tests/support/files.hpp"
#include "tests/support/kernels.hpp"
#include "tests/support/solids.hpp"

namespace kinescope::test {
namespace {

using Catch::Approx;
using std::numbers::pi;

Robot bare(const std::string& name) { return load_robot(name, {.visuals = false}); }

Numbers drawn(size_t count, double low, double high) {
  static std::mt19937 random(Catch::getSeed());
  Numbers numbers(count);
  for (double& number : numbers) number = std::uniform_real_distribution(low, high)(random);
  return numbers;
}

Numbers moved(const Tree& tree, const Numbers& q, const Numbers& step) {
  return constants_of(
      displaced(dynamics::constant_model(tree), {q.begin(), q.end()}, {step.begin(), step.end()}));
}

/// A kernel's outputs at q, and then at a step up and a step down each velocity coordinate.
struct Stencil {
  static constexpr double step = 1e-5;
  size_t n;
  std::vector<Numbers> outputs;

  Stencil(const char* name, const Subject& subject, Device device, const std::vector<Numbers>& row)
      : n(subject.tree.velocity_count) {
    std::vector<Numbers> rows = row;
    for (size_t i = 0; i < 2 * n; ++i) {
      Numbers change(n);
      change[i / 2] = i % 2 == 0 ? step : -step;
      for (size_t k = 0; k < row.size(); ++k)
        std::ranges::copy(k == 0 ? moved(subject.tree, row[0], change) : row[k],
                          std::back_inserter(rows[k]));
    }
    outputs = outputs_of(name, subject, {.device = device, .batch = 64}, rows, 2 * n + 1);
  }

  size_t width(size_t output) const { return outputs[output].size() / (2 * n + 1); }
  double slope(size_t output, size_t index, size_t by) const {
    const double* up = &outputs[output][(1 + 2 * by) * width(output) + index];
    return (*up - up[width(output)]) / (2 * step);
  }
};

DEVICE_TEST("A pendulum's costs are their closed forms") {
  const Robot robot = bare("pendulum");
  const Subject subject{robot.tree, robot.tool};
  const auto check = [&](const char* name, const std::vector<Numbers>& given,
                         const std::vector<Numbers>& wanted) {
    CAPTURE(name);
    const auto found = outputs_of(name, subject, {device}, given, 1);
    for (size_t i = 0; i < wanted.size(); ++i) CHECK(relative_error(found[i], wanted[i]) < 1e-13);
  };
  check("state-cost", {{1}, {2}, {0.5}, {4}, {-1}, {3}}, {{14}, {2, 9}, {4, 0, 0, 3}});
  check("control-cost", {{2}, {5}, {3}}, {{13.5}, {-9}, {3}});
  // The tip is at (0, 0.5 sin q, 0.7 - 0.5 cos q), and has all the mass.
  const double y = 0.5 * std::sin(1), z = -0.5 * std::cos(1);
  for (const char* name : {"tool-cost", "com-cost"}) {
    check(name, {{1}, {1, 0, 0.7}, {2, 3, 5}},
          {{1 + 1.5 * y * y + 2.5 * z * z}, {2 * y * z}, {3 * z * z + 5 * y * y}});
  }
  for (const char* name : {"position-barrier", "velocity-barrier", "torque-barrier"})
    check(name, {{1}, {-3}, {1.5}, {2}}, {{-2 * std::log(2)}, {3.5}, {8.125}});
  for (const double gap : {3e-6, 0.01, 0.7, 1.42, 900.0, 1e14})
    check("torque-barrier", {{0}, {-unlimited}, {gap}, {1}}, {{-std::log(gap)}});
  // Past the limit it is the parabola that touches it a millionth inside.
  check("torque-barrier", {{0}, {1e-6}, {unlimited}, {1}}, {{4 - std::log(1e-6)}, {-3e6}, {1e12}});
}

DEVICE_TEST("Costs' gradients match differences, and so do their Hessians at the goal") {
  const std::string name = GENERATE("rover", "g1");
  const Robot robot = name == "g1"
                          ? load_robot(optional_data("g1_description/g1_29dof_rev_1_0.urdf"),
                                       {.floating = true, .visuals = false})
                          : bare(name);
  const Tree& tree = robot.tree;
  const Subject subject{tree, robot.tool};
  const size_t n = tree.velocity_count;
  const Numbers q = moved(tree, tree.neutral_configuration(), drawn(n, -1, 1));
  const Numbers v = drawn(n, -1, 1);
  const Numbers weights = drawn(n, 0.5, 2);
  const auto check = [&](const char* kernel, std::vector<Numbers> row, size_t goal, Numbers met) {
    const Stencil away(kernel, subject, device, row);
    row[goal] = std::move(met);
    const Stencil there(kernel, subject, device, row);
    Numbers slopes, curvatures, hessian;
    for (size_t i = 0; i < n; ++i) {
      slopes.push_back(away.slope(0, 0, i));
      for (size_t j = 0; j < n; ++j) {
        curvatures.push_back(there.slope(1, i, j));
        hessian.push_back(there.outputs[2][i * there.width(1) + j]);
      }
    }
    CAPTURE(name, kernel);
    CHECK(relative_error(std::span(away.outputs[1]).first(n), slopes) < 1e-7);
    CHECK(relative_error(hessian, curvatures) < 1e-7);
  };
  check("state-cost", {q, v, moved(tree, q, drawn(n, -1, 1)), weights, Numbers(n), weights}, 2, q);
  check("tool-cost", {q, {1, 2, 3}, {2, 1, 3}}, 1, outputs_of("position", subject, {}, {q}, 1)[0]);
  check("com-cost", {q, {1, 2, 3}, {2, 1, 3}}, 1,
        outputs_of("centroidal", subject, {}, {q, v}, 1)[0]);

  const Stencil barrier("position-barrier", subject, device,
                        {q, Numbers(n, -2), Numbers(n, 3), weights});
  for (size_t k = 0; k < n; ++k) {
    CHECK(barrier.outputs[1][k] == Approx(barrier.slope(0, 0, k)).margin(1e-7));
    CHECK(barrier.outputs[2][k] == Approx(barrier.slope(1, k, k)).margin(1e-7));
  }
}

TEST_CASE("A base's state cost is on its travel and its angle, in either convention") {
  const double s = std::sin(1.25), c = std::cos(1.25);
  const auto cost = [&](Convention convention, const Numbers& q, const Numbers& goal) {
    const Numbers rest(6);
    return outputs_of("state-cost", {.tree = flier(), .convention = convention}, {},
                      {q, rest, goal, {1, 2, 3, 4, 5, 6}, rest, rest}, 1)[0][0];
  };
  const double wanted = 0.5 * (2 * 3 * 3 + 6 * 2.5 * 2.5);
  CHECK(cost(Convention::pinocchio, {0, 3, 0, 0, 0, s, c}, {0, 0, 0, 0, 0, 0, -1}) ==
        Approx(wanted));
  CHECK(cost(Convention::mujoco, {0, 3, 0, c, 0, 0, s}, {0, 0, 0, 1, 0, 0, 0}) == Approx(wanted));
}

DEVICE_TEST("The collision cost's Hessian is exact for a ball over a floor") {
  const Subject subject{
      .tree = flier(), .number = 0.2, .world = flier_among({sphere(0.1)}, {{Form::plane}})};
  const Numbers tilted{0, 0, 0.15, 0.6, 0, 0, 0.8};
  const Stencil near("collision-cost-hessian", subject, device, {tilted});
  CHECK(near.outputs[0][0] == Approx(0.15 * 0.15 / 2));
  for (size_t i = 0; i < 9; ++i)
    CHECK(near.outputs[2][i / 3 * 6 + i % 3] == Approx(near.slope(1, i / 3, i % 3)).margin(1e-8));
  CHECK(outputs_of("collision-cost-hessian", subject, {device}, {{0, 0, 1, 0, 0, 0, 1}}, 1)[2] ==
        Numbers(36));
}

ControlResult optimised(Workspace workspace, Device device) {
  if (!workspace.control.duration) workspace.control.duration = 2;
  return optimise_control(workspace, {.compute = {device}});
}

Numbers inverse_dynamics_of(const Workspace& workspace, const Log& log) {
  return outputs_of("inverse-dynamics", {workspace.tree()}, {}, {log.q, log.v, log.a},
                    log.time.size())[0];
}

/// For hinges and sliders. Each row follows from the last, with the acceleration linear between.
void check_curve(const Workspace& workspace, const Log& log, double most_residual) {
  const size_t n = workspace.move.start.size();
  CHECK(Numbers(log.q.begin(), log.q.begin() + n) == workspace.move.start);
  for (const Numbers& rates : {log.v, log.a}) {
    CHECK(Numbers(rates.begin(), rates.begin() + n) == Numbers(n));
    CHECK(Numbers(rates.end() - n, rates.end()) == Numbers(n));
  }
  double worst = 0;
  for (size_t i = 0; i + n < log.q.size(); ++i) {
    const double dt = log.time[i / n + 1] - log.time[i / n], a = log.a[i], next_a = log.a[i + n];
    worst = std::max(
        {worst, std::abs((log.v[i + n] - log.v[i]) / dt - (a + next_a) / 2),
         std::abs(((log.q[i + n] - log.q[i]) / dt - log.v[i]) / dt - (2 * a + next_a) / 6)});
  }
  CHECK(worst < 1e-8);

  const std::vector<Limits> limits = workspace.limits();
  const Numbers needed = inverse_dynamics_of(workspace, log);
  for (size_t i = 0; i < needed.size(); ++i) {
    const bool has_motor = limits[i % n].effort > no_motor;
    REQUIRE(log.effort[i] == (has_motor ? Approx(needed[i]).margin(1e-9) : Approx(0)));
    REQUIRE(std::abs(needed[i]) <= (has_motor ? limits[i % n].effort : most_residual));
  }
}

void check_arrival(const Workspace& workspace, const ControlResult& result,
                   double most_residual = 0.02) {
  CAPTURE(result.failure);
  REQUIRE(result.failure.empty());
  CAPTURE(result.violations);
  CHECK(result.violations.empty());
  check_curve(workspace, *result.log, most_residual);
  const auto end = std::span(result.log->q).last(workspace.move.goal.size());
  for (size_t k = 0; k < end.size(); ++k)
    CHECK(end[k] == Approx(workspace.move.goal[k]).margin(0.01));
}

TEST_CASE("The result is one curve from rest to rest, however long its steps are") {
  Workspace workspace(bare("ur5"));
  workspace.move.goal[0] += 1;
  workspace.move.goal[1] -= 0.5;
  workspace.control.duration = GENERATE(2, 60);
  workspace.control.steps = GENERATE(20, 200);
  const ControlResult result = optimised(workspace, Device::cpu);
  check_arrival(workspace, result);
  CHECK(result.log->time.size() == *workspace.control.steps + 1);
  for (const double a : result.log->a) REQUIRE(std::abs(a) <= 1.5);
}

DEVICE_TEST("On two sliders iLQR finds the Riccati solution") {
  const ScratchFolder folder;
  const auto slider = [](const char* parent, const char* child, const char* axis, int mass) {
    return formatted(
        R"(<link name="{1}"><inertial><mass value="{3}"/>
           <inertia ixx="1" iyy="1" izz="1" ixy="0" ixz="0" iyz="0"/></inertial></link>
           <joint name="{1}" type="prismatic"><parent link="{0}"/><child link="{1}"/><axis xyz="{2}"/>
           <limit lower="-9" upper="9" effort="50" velocity="9" acceleration="90"/></joint>)",
        parent, child, axis, mass);
  };
  Workspace workspace(
      bare(folder.write("sliders.urdf", R"(<robot name="sliders"><link name="base"/>)" +
                                            slider("base", "x", "1 0 0", 3) +
                                            slider("x", "y", "0.6 0.8 0", 2) + "</robot>")));
  workspace.move.goal = {1, -0.5};
  workspace.control = {.duration = 1.5,
                       .steps = 60,
                       .weights = {.position = 0.7, .velocity = 0.2, .effort = 3, .limits = 0}};
  const ControlResult result = optimised(workspace, device);
  CHECK(result.failure.empty());
  CHECK(result.costs.size() < 10);

  const double dt = 1.5 / 60;
  const glm::dmat2 inverse_mass = glm::inverse(glm::dmat2(5, 1.2, 1.2, 2));
  glm::dmat4 a(1);
  a[2][0] = a[3][1] = dt;
  const glm::dmat2x4 b = glm::dmat2x4(dt * dt, 0, dt, 0, 0, dt * dt, 0, dt) * inverse_mass;
  const auto diagonal = [](double of_q, double of_v) {
    glm::dmat4 matrix(of_q);
    matrix[2][2] = matrix[3][3] = of_v;
    return matrix;
  };
  glm::dmat4 value = diagonal(1000, 100);
  std::vector<glm::dmat4x2> gains(58);  // The curve takes a step to set off, and one to stop.
  for (int k = 57; k >= 0; --k) {
    gains[k] = glm::inverse(glm::dmat2(dt * 3 / 2500) + glm::transpose(b) * value * b) *
               glm::transpose(b) * value * a;
    value = dt * diagonal(0.7, 0.2) + glm::transpose(a) * value * (a - b * gains[k]);
  }
  glm::dvec4 x(-1, 0.5, 0, 0);
  CHECK(result.costs.back() == Approx(glm::dot(x, value * x) / 2).epsilon(1e-9));
  Numbers torques;
  for (const glm::dmat4x2& gain : gains) {
    const glm::dvec2 u = -gain * x;
    torques.insert(torques.end(), {u.x, u.y});
    x = a * x + b * u;
  }
  CHECK(relative_error(std::span(result.log->effort).subspan(2, 116), torques) < 1e-8);
}

DEVICE_TEST("Both demos converge, by iLQR and by DDP to one optimum") {
  Workspace workspace = find_demo(GENERATE("swing-up", "lift")).make();
  CAPTURE(workspace.robot->name);
  const ControlResult first = optimised(workspace, device);
  check_arrival(workspace, first);
  workspace.control.second_order = true;
  const ControlResult second = optimised(workspace, device);
  check_arrival(workspace, second);
  CHECK(second.costs.back() == Approx(first.costs.back()).epsilon(1e-4));
  CHECK(relative_error(second.log->q, first.log->q) < 0.01);

  if (workspace.robot->name != "pendulum") return;
  // With no barrier to keep them off, the torques lie on their limits.
  workspace.control.weights.limits = 0;
  const ControlResult clamped = optimised(workspace, device);
  check_arrival(workspace, clamped);
  CHECK(std::ranges::max(clamped.log->effort) > 1.49);
  CHECK(std::ranges::min(clamped.log->effort) < -1.49);
  CHECK(clamped.costs.back() < first.costs.back());
  workspace.control.second_order = false;
  CHECK(clamped.costs.size() < optimised(workspace, device).costs.size());
}

DEVICE_TEST("A pole with no motor is swung up, and more guesses do no worse") {
  Workspace workspace(bare("cart-pole"));
  workspace.move.start = {0, pi};
  workspace.scene.allowed[name_pair("pole", "rail")] = true;
  workspace.setup.limits = {{{0, 3}, 20}, {{1, 2}, 20}, {{1, 3}, 90}, {{1, 5}, no_motor}};
  workspace.control = {.duration = 2.5};
  const ControlResult one = optimised(workspace, device);
  workspace.control.guesses = 19;
  const ControlResult many = optimised(workspace, device);
  check_arrival(workspace, many);
  CHECK(many.costs.back() <= one.costs.back() * 1.01);
  for (size_t i = 1; i < many.log->effort.size(); i += 2) REQUIRE(many.log->effort[i] == 0);
}

TEST_CASE(
    "The default steps are doubled until an elbow with no motor is asked for next to nothing") {
  Workspace workspace(bare("double-pendulum"));
  workspace.move.start = {0, 0};
  workspace.move.goal = {pi, 0};
  workspace.setup.limits = {
      {{0, 2}, 30}, {{0, 3}, 200}, {{1, 2}, 30}, {{1, 3}, 200}, {{1, 5}, no_motor}};
  workspace.control.duration = 3;
  const ControlResult result = optimised(workspace, Device::cpu);
  check_arrival(workspace, result, 0.085);
  CHECK(result.log->time.size() > 201);
}

DEVICE_TEST("A weightless Go2 gets no force at its base, which its legs turn") {
  Workspace workspace(bare("go2"));
  workspace.setup.gravity = {};
  workspace.move.goal[8] += 0.3;
  workspace.control = {.duration = 2, .steps = 60};
  const ControlResult result = optimised(workspace, device);
  CAPTURE(result.failure);
  REQUIRE(result.failure.empty());
  CHECK(result.notes == std::vector<std::string>{"The base has no motor, and floats freely."});
  for (size_t i = 0; i < result.log->effort.size(); ++i) {
    if (i % 18 < 6) REQUIRE(result.log->effort[i] == 0);
  }
  const Numbers needed = inverse_dynamics_of(workspace, *result.log);
  for (size_t i = 0; i < needed.size(); ++i)
    REQUIRE(result.log->effort[i] == Approx(needed[i]).margin(i % 18 < 6 ? 0.005 : 1e-9));
  const auto end = std::span(result.log->q).last(19);
  CHECK(end[8] == Approx(workspace.move.goal[8]).margin(0.02));
  CHECK(std::abs(end[4]) > 1e-4);
}

TEST_CASE("The passes compile with NVRTC") {
  const Workspace workspace(bare(GENERATE("rover", "go2")));
  for (const CompileRequest& source : control::gpu_pass_sources(ControlProblem(workspace).task))
    CHECK(compile_to_cubin(source).starts_with("\177ELF"));
}

TEST_CASE("optimise keeps the default limits, holds other joints, and writes any format") {
  const ScratchFolder folder;
  const auto report = run_json(
      {"optimise", "panda", "--group", "arm", "--to", "1.5,0.2,0,-1.5", "-o", folder / "a.csv"});
  CHECK(report["solved"] == true);
  CHECK(report["device"] == "cpu");
  CHECK(report["duration"] > 2);
  const auto columns = read_columns(folder / "a.csv");
  CHECK_FALSE(columns.contains("panda_finger_joint1/position"));
  CHECK(columns.at("panda_joint1/position").back() == Approx(1.5).margin(0.01));
  CHECK(columns.at("panda_joint1/velocity").back() == 0);
  for (const auto& [heading, values] : columns) {
    if (heading.ends_with("acceleration"))
      CHECK(std::max(std::ranges::max(values), -std::ranges::min(values)) <= 1.5);
  }
  succeed({"optimise", "--demo", "swing-up", "-o", folder / "b.yaml"});
  CHECK(read_log(folder / "b.yaml", bare("pendulum")).q.back() == Approx(pi).margin(0.01));
}

TEST_CASE("optimise reaches ordinary goals under its defaults") {
  const ScratchFolder folder;
  const auto notes_of = [&](std::vector<std::string> arguments) {
    arguments.insert(arguments.begin(), {"optimise", "-o", folder / "a.csv"});
    const auto report = run_json(std::move(arguments));
    CHECK(report["violations"].empty());
    return report["notes"].dump();
  };
  CHECK_THAT(notes_of({"rover", "--to", "drive.x=1"}), says("final weights were raised"));
  CHECK(read_log(folder / "a.csv", bare("rover")).q.end()[-bare("rover").tree.position_count] ==
        Approx(1).margin(0.005));
  CHECK_THAT(notes_of({"xarm7", "--from", "0,0,0,1,0,1,0", "--to", "3", "--payload", "3.5"}),
             says("pulled toward the straight move"));
  CHECK_THAT(notes_of({"go2", "--group", "lf_leg", "--to", "0,1.2,-1.6"}), says("suspended"));
  CHECK_THAT(notes_of({"go2", "--to", "FL_thigh_joint=1.2"}), says("suspended"));
  const Log log = read_log(folder / "a.csv", bare("go2"));
  for (size_t i = 2; i < log.q.size(); i += 19) REQUIRE(log.q[i] == log.q[2]);
}

TEST_CASE("optimise says why it has no answer, and leaves an earlier output") {
  const ScratchFolder folder;
  const std::string output = folder.write("kept.csv", "earlier");
  const auto refused = [&](std::vector<std::string> arguments) {
    arguments.insert(arguments.begin(), {"optimise", "-o", output});
    return refusal(std::move(arguments));
  };
  CHECK_THAT(refused({"--demo", "swing-up", "--iterations", "2"}), says("did not converge in 2"));
  CHECK_THAT(refused({"--demo", "swing-up", "--torque-limit", "pivot=0.1"}),
             says("It converged, but pivot ends 2.") && says("pivot's torque of 0.1 N·m"));
  CHECK_THAT(
      refused({"cart-pole", "--from", "0,3.14159", "--to", "0,0", "--torque-limit", "pivot=0"}),
      says("pivot's acceleration of 12"));
  CHECK_THAT(refused({"cart-pole", "--from", "0,0.2", "--to", "0,0", "--torque-limit", "pivot=0"}),
             says("not in balance at the start"));
  CHECK_THAT(refused({"go2", "--to", "FL_thigh_joint=1.2", "--gravity", "0,0,0", "--steps", "12"}),
             says("has no motor, but the curve would need"));
  CHECK_THAT(refused({"go2", "--to", "root_joint.x=1"}), says("Leave the base where it starts"));
  CHECK_THAT(refused({"panda", "--group", "arm", "--to", "1", "--payload", "50"}),
             says("cannot hold the start") && says("Lighten the payload"));
  CHECK_THAT(refused({"--demo", "swing-up", "--to", "0.4"}), says("pivot cannot hold the goal"));
  CHECK_THAT(refused({"--demo", "swing-up", "--torque-limit", "elbow=1"}), says("one of: pivot"));
  CHECK_THAT(refused({"panda", "--to", "9"}), says("outside its limits"));
  CHECK_THAT(
      refused({"panda", "--to", "1", "--steps", "10000", "--guesses", "4096", "--device", "cpu"}),
      says("GB"));
  CHECK_THAT(refused({"panda", "--to", "0,1.5,0,-1", "--scene", "table"}),
             says("collides with") && says("So does the straight move"));
  const std::vector<std::string> hasty{"pendulum",        "--to", "1", "--duration", "0.3",
                                       "--limits-weight", "0"};
  CHECK_THAT(refused(hasty), says("acceleration reaches") && says("--ignore-limits"));
  CHECK(read_file(output) == "earlier");
  CHECK(run({"optimise", "panda", "-o", output}).status == 2);
  const Outcome unsolved =
      run({"optimise", "--demo", "lift", "--iterations", "1", "--json", "-o", output});
  CHECK(nlohmann::json::parse(unsolved.out)["converged"] == false);
}

TEST_CASE("eval takes a barrier's infinite limits and its relaxation") {
  const ScratchFolder folder;
  NamedArrays arrays;
  for (const auto& [name, value] : {std::pair("v", 0.0),
                                    {"lower", -unlimited},
                                    {"upper", 0.5},
                                    {"weight", 1},
                                    {"relaxation", 1}})
    arrays[name] = Array({1, 1}, std::array{value});
  write_npz(folder / "in.npz", arrays);
  succeed({"eval", "pendulum", "velocity-barrier", "--in", folder / "in.npz", "-o",
           folder / "out.npz"});
  CHECK(NpzReader(folder / "out.npz").numbers("cost").to_doubles()[0] == Approx(0.625));
}

}  // namespace
}  // namespace kinescope::test
