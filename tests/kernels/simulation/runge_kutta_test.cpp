#include <catch2/catch_approx.hpp>
#include <catch2/generators/catch_generators.hpp>
#include <glm/gtc/quaternion.hpp>

#include "engine/io/npz.hpp"
#include "engine/robot/coordinates.hpp"
#include "engine/robot/load_robot.hpp"
#include "kernels/dynamics/displacement.hpp"
#include "tests/support/command.hpp"
#include "tests/support/devices.hpp"
#include "tests/support/files.hpp"
#include "tests/support/kernels.hpp"

namespace kinescope::test {
namespace {

Numbers plus(Numbers a, double scale, const Numbers& b) {
  for (size_t k = 0; k < a.size(); ++k) a[k] += scale * b[k];
  return a;
}

/// The textbook's method on plain numbers, around `forward-dynamics`. Its quaternions are xyzw.
class PlainRk4 {
 public:
  PlainRk4(const Subject& subject, Numbers wrench)
      : subject_(subject),
        wrench_(std::move(wrench)),
        dynamics_(find_kernel("forward-dynamics").prepare(subject, {})) {}

  std::array<Numbers, 2> step(const Numbers& q, const Numbers& v, const Numbers& tau) const {
    const double h = *subject_.number;
    const auto [q1, v1] = rates(q, v, tau);
    const auto [q2, v2] = rates(plus(q, h / 2, q1), plus(v, h / 2, v1), tau);
    const auto [q3, v3] = rates(plus(q, h / 2, q2), plus(v, h / 2, v2), tau);
    const auto [q4, v4] = rates(plus(q, h, q3), plus(v, h, v3), tau);
    return {posed(subject_.tree, plus(q, h / 6, plus(plus(plus(q1, 2, q2), 2, q3), 1, q4)), {}),
            plus(v, h / 6, plus(plus(plus(v1, 2, v2), 2, v3), 1, v4))};
  }

  /// As the kernels have it.
  Numbers in_convention(Numbers q) const {
    for (const Link& link : subject_.tree.links) {
      if (subject_.convention != Convention::mujoco || !link.joint.has_quaternion()) continue;
      const auto first = q.begin() + link.joint.quaternion_index();
      std::rotate(first, first + 3, first + 4);
    }
    return q;
  }

 private:
  std::array<Numbers, 2> rates(const Numbers& q, const Numbers& v, const Numbers& tau) const {
    Numbers rate(q.size());
    for (const int link : subject_.tree.independent_joints()) {
      const Joint& joint = subject_.tree.links[link].joint;
      set_rate(joint, &q[joint.q_index], &v[joint.v_index], &rate[joint.q_index]);
    }
    Numbers a(v.size());
    const Numbers given = in_convention(q);
    const std::array<const void*, 4> inputs{given.data(), v.data(), tau.data(), wrench_.data()};
    dynamics_->run({inputs, std::array<void*, 1>{a.data()}, 1});
    return {rate, a};
  }

  void set_rate(const Joint& joint, const double* q, const double* v, double* rate) const {
    std::copy_n(v, joint.velocity_count(), rate);
    if (joint.type == JointType::planar) {
      rate[0] = std::cos(q[2]) * v[0] - std::sin(q[2]) * v[1];
      rate[1] = std::sin(q[2]) * v[0] + std::cos(q[2]) * v[1];
    }
    if (!joint.has_quaternion()) return;
    const int at = joint.position_count() - 4;
    const glm::dquat turn(q[at + 3], q[at], q[at + 1], q[at + 2]);
    const glm::dquat spin = 0.5 * turn * glm::dquat(0, v[at], v[at + 1], v[at + 2]);
    std::ranges::copy(std::array{spin.x, spin.y, spin.z, spin.w}, rate + at);
    if (at == 0 || subject_.convention == Convention::mujoco) return;
    const glm::dvec3 travel = glm::normalize(turn) * glm::dvec3(v[0], v[1], v[2]);
    std::ranges::copy(std::array{travel.x, travel.y, travel.z}, rate);
  }

  const Subject& subject_;
  Numbers wrench_;
  std::unique_ptr<Kernel> dynamics_;
};

/// Central differences of that step: A, and B.
std::array<Numbers, 2> differences(const PlainRk4& plain, const Subject& subject,
                                   const std::vector<Numbers>& state) {
  constexpr double nudge = 1e-6;
  const dynamics::Model model = dynamics::constant_model(subject.tree, subject.convention);
  const size_t n = model.velocity_count;
  const auto traced = [](const Numbers& of) { return trace::Vector(of.begin(), of.end()); };
  const Numbers centre = plain.step(state[0], state[1], state[2])[0];
  const auto outcome = [&](size_t input, double by) {
    std::vector<Numbers> moved = state;
    Numbers way(n);
    way[input % n] = by;
    moved[input / n] = input < n ? constants_of(displaced(model, traced(state[0]), traced(way)))
                                 : plus(state[input / n], 1, way);
    const auto [q, v] = plain.step(moved[0], moved[1], moved[2]);
    Numbers both = constants_of(step_toward(model, traced(centre), traced(q)));
    both.insert(both.end(), v.begin(), v.end());
    return both;
  };
  std::array slopes{Numbers(4 * n * n), Numbers(2 * n * n)};
  for (size_t input = 0; input < 3 * n; ++input) {
    const Numbers change = plus(outcome(input, nudge), -1, outcome(input, -nudge));
    for (size_t row = 0; row < 2 * n; ++row) {
      (input < 2 * n ? slopes[0][row * 2 * n + input] : slopes[1][row * n + input % n]) =
          change[row] / (2 * nudge);
    }
  }
  return slopes;
}

DEVICE_TEST("RK4's step and its gradient match a plain RK4 and its differences") {
  const auto [name, convention] =
      GENERATE(table<std::string, Convention>({{"ur5", Convention::pinocchio},
                                               {"rover", Convention::pinocchio},
                                               {"random_floating", Convention::pinocchio},
                                               {"random_floating", Convention::mujoco}}));
  CAPTURE(name, convention);
  const bool floats = name == "random_floating";
  const Robot robot = load_robot(floats ? fixture("pinocchio/" + name + ".urdf") : name,
                                 {.floating = floats, .visuals = false});
  const NpzReader file(fixture("pinocchio/" + name + ".npz"));
  std::vector<Numbers> state;
  for (const char* array : {"q", "v", "tau", "wrench"})
    state.emplace_back(file.numbers(array).to_doubles()).resize(file.shape(array)[1]);
  const Subject subject{.tree = robot.tree,
                        .frame = find_link(robot, file.texts("frame")[0]),
                        .wrenches = Wrenches::at_frame,
                        .convention = convention,
                        .number = 0.03};
  const PlainRk4 plain(subject, state[3]);
  const auto [q, v] = plain.step(state[0], state[1], state[2]);
  const auto [by_state, by_torque] = differences(plain, subject, state);

  state[0] = plain.in_convention(state[0]);
  const KernelConfig config{.device = device, .batch = 1};  // A GPU then uses a team.
  const auto next = outputs_of("rk4-step", subject, config, state, 1);
  CHECK(relative_error(next[0], plain.in_convention(q)) < 1e-11);
  CHECK(relative_error(next[1], v) < 1e-11);
  const auto slopes = outputs_of("rk4-step-gradient", subject, config, state, 1);
  CHECK(relative_error(slopes[0], by_state) < 1e-7);
  CHECK(relative_error(slopes[1], by_torque) < 1e-7);
}

DEVICE_TEST("rk4-rollout keeps its order under damping") {
  Tree tree{.links = {Link{},
                      {.parent = 0,
                       .joint = {.type = JointType::revolute, .damping = 0.5},
                       .inertial = {1, {0, 0, -0.5}}}},
            .gravity = glm::dvec3(0)};
  tree.number_coordinates();
  // A second of 0.25 q̈ = 2 − 0.5 q̇, from rest.
  const auto end = outputs_of("rk4-rollout", {.tree = tree, .number = 0.01}, {.device = device},
                              {{0}, {0}, {2}}, 1, 100);
  CHECK(end[0][0] == Catch::Approx(4 - 2 * (1 - std::exp(-2))).epsilon(1e-8));
  CHECK(end[1][0] == Catch::Approx(4 * (1 - std::exp(-2))).epsilon(1e-8));
}

}  // namespace
}  // namespace kinescope::test
