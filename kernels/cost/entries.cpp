#include "kernels/cost/entries.hpp"

#include "kernels/cost/costs.hpp"
#include "kernels/dynamics/recording.hpp"
#include "kernels/runtime/error.hpp"

namespace kinescope {
namespace {

using namespace dynamics;
using trace::Function;

Vector input_within(Function& function, Port port, double low, double high) {
  port.low = low;
  port.high = high;
  return function.input(port);
}

Vector weights_input(Function& function, Port port) {
  return input_within(function, std::move(port), 0.1, 2);
}

void give(Function& function, const Cost& cost) {
  const size_t size = cost.gradient.size();
  function.output({"cost"}, {cost.value});
  function.output({"gradient", {size}}, cost.gradient);
  function.output({"hessian", {size, size}}, cost.hessian.values);
}

/// Of the inputs NAME_goal and NAME_weight, and from that variable on.
void add_squares(Function& function, const Tree& tree, const std::string& name,
                 const Vector& values, size_t first, Cost& cost) {
  const Vector goal = function.input(velocity_port(tree, name + "_goal"));
  const Vector weights = weights_input(function, velocity_port(tree, name + "_weight"));
  for (size_t k = 0; k < values.size(); ++k)
    cost.add(first + k, weights[k] * half_square(values[k] - goal[k]));
}

void record_state_cost(Function& function, const Subject& subject, const Vector& parameters,
                       const Tuning& tuning) {
  Recording it(function, subject, parameters, tuning);
  const Vector v = it.rates("v");
  Vector goal = function.input(position_port(subject.tree, "q_goal"));
  for (const Body& body : it.model.bodies) {
    if (subject.convention != Convention::mujoco || !body.joint.has_quaternion()) continue;
    const auto w = goal.begin() + body.joint.quaternion_index();
    std::rotate(w, w + 1, w + 4);
  }
  Cost cost(2 * it.freedoms);
  cost.add(configuration_error(it.model, it.q, goal),
           weights_input(function, velocity_port(subject.tree, "q_weight")));
  add_squares(function, subject.tree, "v", v, it.freedoms, cost);
  give(function, cost);
}

void record_control_cost(Function& function, const Subject& subject, const Vector& /*parameters*/,
                         const Tuning& /*tuning*/) {
  const Vector tau = function.input(velocity_port(subject.tree, "tau"));
  Cost cost(tau.size());
  add_squares(function, subject.tree, "tau", tau, 0, cost);
  give(function, cost);
}

Recorder point_cost(Residual (*error_of)(const Recording&, const Vec3& target)) {
  return [=](Function& function, const Subject& subject, const Vector& parameters,
             const Tuning& tuning) {
    const Recording it(function, subject, parameters, tuning);
    const Vec3 target = Vec3::from(function.input({"target", {3}}), 0);
    Cost cost(it.freedoms);
    cost.add(error_of(it, target), weights_input(function, {"weight", {3}}));
    give(function, cost);
  };
}

/// `values` has the number that each velocity coordinate's limits are on, if there is one.
void record_barriers(Function& function, const Subject& subject,
                     const std::vector<std::optional<Scalar>>& values) {
  const double given = subject.number.value_or(1e-6);
  if (!(given >= 1e-12 && given <= 1e6))
    throw Error("The relaxation is {}, and must be from 1e-12 to 1e6.", given);
  const Scalar relaxation = function.parameters(std::array{given})[0];
  const auto barrier = [&](const Scalar& gap) {
    constexpr double no_limit = 1e15;
    return if_negative(no_limit - gap, 0, 1) * log_barrier(min(no_limit, gap), relaxation);
  };

  const Tree& tree = subject.tree;
  const Vector lower = input_within(function, velocity_port(tree, "lower"), -6, -4);
  const Vector upper = input_within(function, velocity_port(tree, "upper"), 4, 6);
  const Vector weights = weights_input(function, velocity_port(tree, "weight"));
  Cost cost(values.size());
  for (size_t k = 0; k < values.size(); ++k) {
    if (!values[k]) continue;
    Penalty above = barrier(upper[k] - *values[k]);
    above.slope = -above.slope;
    cost.add(k, weights[k] * (barrier(*values[k] - lower[k]) + above));
  }
  function.output({"cost"}, {cost.value});
  function.output(velocity_port(tree, "gradient"), cost.gradient);
  function.output(velocity_port(tree, "hessian_diagonal"), cost.hessian_diagonal());
}

void record_position_barrier(Function& function, const Subject& subject,
                             const Vector& /*parameters*/, const Tuning& /*tuning*/) {
  const Vector q = function.input(position_port(subject.tree, "q"));
  std::vector<std::optional<Scalar>> values(subject.tree.velocity_count);
  for (const int link : subject.tree.independent_joints()) {
    const Joint& joint = subject.tree.links[link].joint;
    if (joint.velocity_count() == 1) values[joint.v_index] = q[joint.q_index];
  }
  record_barriers(function, subject, values);
}

Recorder rate_barrier(const char* name) {
  return [=](Function& function, const Subject& subject, const Vector&, const Tuning&) {
    const Vector rates = function.input(velocity_port(subject.tree, name));
    record_barriers(function, subject, {rates.begin(), rates.end()});
  };
}

KernelEntry cost_entry(const char* name, const char* summary, const Recorder& record,
                       bool needs_inertia = false) {
  return traced_entry({.name = name,
                       .summary = summary,
                       .needs_inertia = needs_inertia,
                       .is_square = true,
                       .error_growth = 10},
                      record);
}

KernelEntry barrier_entry(const char* name, const char* summary, const Recorder& record) {
  return traced_entry({.name = name, .summary = summary, .number_name = "relaxation"}, record);
}

}  // namespace

std::vector<KernelEntry> cost_entries() {
  const auto tool = [](const Recording& it, const Vec3& target) {
    return position_error(it.model, it.q, it.subject.frame, target);
  };
  const auto centre = [](const Recording& it, const Vec3& target) {
    return centre_of_mass_error(it.model, it.q, target);
  };
  return {
      cost_entry("state-cost", "A quadratic cost on positions and velocities", record_state_cost),
      cost_entry("control-cost", "A quadratic cost on torques", record_control_cost),
      cost_entry("tool-cost", "A quadratic cost on one link's position", point_cost(tool)),
      cost_entry("com-cost", "A quadratic cost on the centre of mass", point_cost(centre), true),
      barrier_entry("position-barrier", "Log barriers on position limits", record_position_barrier),
      barrier_entry("velocity-barrier", "Log barriers on velocity limits", rate_barrier("v")),
      barrier_entry("torque-barrier", "Log barriers on torque limits", rate_barrier("tau")),
  };
}

}  // namespace kinescope
