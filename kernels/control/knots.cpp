#include "kernels/control/back_ends.hpp"
#include "kernels/cost/costs.hpp"
#include "kernels/dynamics/displacement.hpp"
#include "kernels/dynamics/inverse_dynamics.hpp"
#include "kernels/dynamics/inverse_mass.hpp"
#include "kernels/dynamics/kinematics.hpp"
#include "kernels/trace/traced_kernel.hpp"

// What is traced for each knot of a trajectory.
namespace kinescope::control {
namespace {

using namespace dynamics;

/// A task's numbers are uniforms, so that another goal or weight compiles nothing for a GPU.
class Knot {
 public:
  Knot(const Task& task, const char* name) : function(name), task_(task) {}

  trace::Function function;

  Vector input(const char* name, size_t count) { return function.input({name, {count}}); }
  Scalar uniform(double value) { return function.parameters(std::array{value})[0]; }

  /// Of the inputs q, v, tau, a and a stage, and by the first four.
  Cost cost() {
    const Model model = constant_model(task_.tree);
    const size_t n = model.velocity_count;
    const Vector q = input("q", model.position_count);
    const Vector v = input("v", n);
    const Vector tau = input("tau", n);
    const Vector a = input("a", n);
    const Vector stage = input("stage", stage_numbers);
    running_ = if_negative(stage[0], 1, 0);
    height_ = stage[1];
    earlier_height_ = stage[2];
    relaxation_ = stage[3];
    Cost sum(4 * n);
    Vector weights;
    for (const Freedom& freedom : task_.freedoms) weights.push_back(weight(freedom.position));
    sum.add(configuration_error(model, q, function.parameters(task_.goal)), weights);
    if (task_.tool_weight.running > 0 || task_.tool_weight.last > 0) {
      const Vec3 target =
          link_poses(model, function.parameters(task_.goal))[task_.tool].translation;
      sum.add(position_error(model, q, task_.tool, target), Vector(3, weight(task_.tool_weight)));
    }
    for (size_t k = 0; k < n; ++k) {
      const Freedom& freedom = task_.freedoms[k];
      sum.add(n + k, weight(freedom.velocity) * half_square(v[k]));
      sum.add(2 * n + k, weight({freedom.effort}) * half_square(tau[k]));
      sum.add(2 * n + k, torque_limit(freedom, tau[k], stage[4]));
      sum.add(n + k, fence(freedom.velocity_fence, v[k]));
      sum.add(3 * n + k, fence(freedom.acceleration_fence, running_ * a[k]));
    }
    for (const Body& body : model.bodies) {
      const Joint& joint = body.joint;
      if (joint.independent() && joint.velocity_count() == 1)
        sum.add(joint.v_index,
                fence(task_.freedoms[joint.v_index].position_fence, q[joint.q_index]));
    }
    return sum;
  }

  /// The furthest that that cost found anything past its fence.
  const Scalar& overshoot() const { return overshoot_; }

 private:
  Scalar weight(const Weight& both) {
    return if_negative(-running_, uniform(both.running), uniform(both.last));
  }

  Penalty fence(const Fence& limits, const Scalar& x) {
    if (task_.fence_weight == 0) return {};
    for (const Scalar& past : {uniform(std::max(limits.low, -no_limit)) - x,
                               x - uniform(std::min(limits.high, no_limit))})
      overshoot_ = max(overshoot_, past);
    return uniform(task_.fence_weight) * barriers(limits, x);
  }

  /// While it is loose, a joint with no motor may borrow one, at a price that keeps rising.
  Penalty torque_limit(const Freedom& freedom, const Scalar& tau, const Scalar& is_loose) {
    const Scalar share =
        running_ * max(is_loose * uniform(task_.step), uniform(task_.fence_weight));
    if (freedom.most_effort > 0)
      return share * barriers({-freedom.most_effort, freedom.most_effort}, tau);
    const Scalar stiffness = 1 / (uniform(freedom.usual_effort) * relaxation_);
    return share * height_ * stiffness * stiffness * half_square(tau);
  }

  /// On both sides, less their tangent at the centre.
  Penalty barriers(const Fence& limits, const Scalar& x) {
    Penalty sum;
    for (const double limit : {limits.low, limits.high}) {
      if (std::isinf(limit)) continue;
      const Scalar rate = uniform(1 / (limits.centre - limit));
      const Scalar gap = rate * (x - uniform(limit));

      const auto [value, slope, curvature] = log_barrier(gap, relaxation_);
      sum = sum + Penalty{value + gap - 1, rate * (slope + 1), rate * rate * curvature};
    }
    return {height_ * sum.value, height_ * sum.slope, earlier_height_ * sum.curvature};
  }

  const Task& task_;
  Scalar running_, relaxation_, height_, earlier_height_;
  Scalar overshoot_;
};

}  // namespace

std::unique_ptr<Kernel> compile_cost_derivatives(const Task& task, const KernelConfig& config) {
  const size_t n = task.tree.velocity_count;
  Knot knot(task, "knot-cost");
  const Cost cost = knot.cost();
  const Vector diagonal = cost.hessian_diagonal();
  Vector all = joined({cost.gradient, {diagonal.begin() + n, diagonal.end()}});
  for (size_t i = 0; i < n * n; ++i) all.push_back(cost.hessian(i / n, i % n));
  knot.function.output({"derivatives", {all.size()}}, all);
  return trace::compile(knot.function, config);
}

trace::Program trace_cost(const Task& task) {
  Knot knot(task, "weigh");
  const Scalar cost = knot.cost().value;
  knot.function.output({"totals", {2}}, {cost, knot.overshoot()});
  return trace::lower(knot.function, Precision::f64);
}

trace::Program trace_advance(const Task& task) {
  const size_t n = task.tree.velocity_count;
  const size_t positions = task.tree.position_count;
  const Model model = constant_model(task.tree);
  Knot knot(task, "advance");
  const Scalar size = knot.input("size", 1)[0];
  const Vector q = knot.input("q", positions);
  const Vector v = knot.input("v", n);
  const Scalar dt = knot.uniform(task.step);
  const Vector wanted = scaled(1 / dt, knot.input("change", n));
  const Vector guess_tau = knot.input("guess_tau", n);
  const Vector sides = knot.input("sides", n);
  const Vector guess_q = knot.input("guess_q", positions);
  const Vector guess_v = knot.input("guess_v", n);
  const Scalar is_loose = knot.input("is_loose", 1)[0];

  // The gains act on accelerations. On torques, what the linear model misses would throw light
  // joints about, and only short steps would pass.
  const Vector needed = inverse_dynamics(model, q, v, wanted);
  Vector tau(n);
  for (size_t k = 0; k < n; ++k) {
    const Scalar most =
        if_negative(-is_loose, no_limit, knot.uniform(task.freedoms[k].most_effort));
    const Scalar limit = sides[k] * most;
    const Scalar bound = limit + (1 - size) * (guess_tau[k] - limit);
    tau[k] = min(most, max(-most, if_negative(-abs(sides[k]), bound, needed[k])));
  }
  const Vector a = add_scaled(
      wanted, 1, InverseMass(model, q, usual_method(task.tree)).solve(add_scaled(tau, -1, needed)));
  const Vector next_v = add_scaled(v, dt, a);
  const Vector next_q = displaced(model, q, scaled(dt, next_v));
  const Vector all = joined({step_toward(model, guess_q, next_q),
                             add_scaled(next_v, -1, guess_v),
                             {size},
                             next_q,
                             next_v,
                             tau,
                             a});
  knot.function.output({"results", {all.size()}}, all);
  return trace::lower(knot.function, Precision::f64);
}

}  // namespace kinescope::control
