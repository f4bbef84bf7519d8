#include "kernels/planning/servo.hpp"

#include <utility>

#include "kernels/dynamics/inverse_dynamics.hpp"
#include "kernels/reach/chain.hpp"
#include "kernels/trace/cuda_kernel.hpp"
#include "kernels/trace/traced_kernel.hpp"

namespace kinescope {
namespace {

using namespace dynamics;

constexpr double tiny = 1e-12;

/// The tree's, the law's, and then each coordinate's.
std::vector<double> parameters_of(const ServoTask& task, const Servo::Law& law) {
  std::vector<double> all = live_parameters(task.tree);
  all.insert(all.end(), {law.seconds, law.lag, law.brakes ? 0.0 : 1.0});
  for (size_t i = 0; i < task.goal.size(); ++i) {
    const auto& [lower, upper, velocity, acceleration, effort] = task.limits[i];
    all.insert(all.end(), {task.goal[i], lower, upper, velocity, acceleration, 1 / effort});
  }
  return all;
}

/// A hinge or a slider.
struct Motor {
  int position, rate;  ///< Its places in q and in the robot's own v.
  Scalar q, v, offset;
  Scalar goal, lower, upper, top_speed, top_acceleration, inverse_effort;
  Scalar a{};

  Scalar error() const { return min(max(goal + offset, lower), upper) - q; }
};

Scalar largest(const std::vector<Motor>& motors, const std::function<Scalar(const Motor&)>& of) {
  Scalar most = 0;
  for (const Motor& motor : motors) most = max(most, of(motor));
  return most;
}

Scalar length(const std::vector<Motor>& motors, const std::function<Scalar(const Motor&)>& of) {
  Vector values(motors.size());
  std::ranges::transform(motors, values.begin(), of);
  return sqrt(dot(values, values));
}

/// The speed for each unit of a distance, from which the servo can still stop with no overshoot.
/// `reach` is that distance over the acceleration limit.
Scalar approach_rate(const Scalar& reach, const Scalar& lag) {
  constexpr double braking_share = 0.8;
  const Scalar critically_damped = 4 * lag;
  return 2 / (critically_damped +
              sqrt(critically_damped * critically_damped + reach * (2 / braking_share)));
}

/// All joints slow down together for the one that is most limited, which keeps the way straight.
void steer(std::vector<Motor>& motors, const Scalar& lag, const Scalar& throttle) {
  const Scalar reach =
      largest(motors, [](const Motor& it) { return abs(it.error()) * (1 / it.top_acceleration); });
  const Scalar seconds_away =
      largest(motors, [](const Motor& it) { return abs(it.error()) * (1 / it.top_speed); });
  const Scalar rate = throttle * min(approach_rate(reach, lag), 1 / max(seconds_away, tiny));
  for (Motor& it : motors) it.a = (rate * it.error() - it.v) * (1 / lag);
  const Scalar strain =
      largest(motors, [](const Motor& it) { return abs(it.a) * (1 / it.top_acceleration); });

  // A joint that nears its stop cannot wait for the others.
  for (Motor& it : motors) {
    const auto most_toward = [&](const Scalar& gap, const Scalar& speed) {
      const Scalar room = max(gap, 0);
      const Scalar safe_speed = room * approach_rate(room * (1 / it.top_acceleration), lag);
      return max((safe_speed - speed) * (1 / lag), -it.top_acceleration);
    };
    it.a = min(it.a * (1 / max(strain, 1)), most_toward(it.upper - it.q, it.v));
    it.a = max(it.a, -most_toward(it.q - it.lower, -it.v));
  }
}

/// Scales the accelerations down to what the torque limits leave after gravity and speed. Returns
/// the share by which a limit is broken even so.
Scalar limit_torques(std::vector<Motor>& motors, Model model, const Vector& q) {
  const Vector rest(model.velocity_count);
  Vector v = rest;
  Vector a = rest;
  for (const Motor& it : motors) {
    v[it.rate] = it.v;
    a[it.rate] = it.a;
  }
  const Vector coasting = inverse_dynamics(model, q, v, rest);
  model.gravity = {};
  const Vector pushing = inverse_dynamics(model, q, rest, a);

  const Scalar demand = largest(motors, [&](const Motor& it) {
    const Scalar used = coasting[it.rate] * it.inverse_effort;
    const Scalar more = pushing[it.rate] * it.inverse_effort;
    return abs(more) / max(1 - if_negative(more, -used, used), tiny);
  });
  const Scalar share = 1 / max(demand, 1);
  for (Motor& it : motors) it.a = share * it.a;
  return largest(motors, [&](const Motor& it) {
    return abs(coasting[it.rate] + share * pushing[it.rate]) * it.inverse_effort - 1;
  });
}

std::unique_ptr<trace::Function> record_step(const Tree& tree) {
  auto function = std::make_unique<trace::Function>("servo-step");
  const size_t width = tree.position_count;
  const Model model = build_model(tree, function->parameters(live_parameters(tree)));
  const Vector law = function->parameters(std::vector(3, 1.0));
  const Vector limits = function->parameters(std::vector(6 * width, 1.0));
  Vector q = function->input({"q", {width}});
  Vector v = function->input({"v", {width}});
  const Vector offset = function->input({"offset", {width}});

  std::vector<Motor> motors;
  for (const int link : tree.independent_joints()) {
    const Joint& joint = tree.links[link].joint;
    if (joint.velocity_count() > 1) continue;
    const int i = joint.q_index;
    const auto own = limits.begin() + ptrdiff_t{6} * i;
    motors.push_back(
        {i, joint.v_index, q[i], v[i], offset[i], own[0], own[1], own[2], own[3], own[4], own[5]});
  }
  steer(motors, law[1], law[2]);
  const Scalar overload = limit_torques(motors, model, q);
  for (Motor& it : motors) {
    const Scalar before = std::exchange(it.v, it.v + law[0] * it.a);
    it.q += 0.5 * law[0] * (before + it.v);
    q[it.position] = it.q;
    v[it.position] = it.v;
  }

  function->output({"next_q", {width}}, q);
  function->output({"next_v", {width}}, v);
  function->output(
      {"measures", {Servo::measure_count}},
      {length(motors, [](const Motor& it) { return it.q - it.goal; }),
       length(motors, [](const Motor& it) { return it.offset; }),
       length(motors, [](const Motor& it) { return it.v; }),
       largest(motors, [](const Motor& it) { return abs(it.a) * (1 / it.top_acceleration); }),
       overload +
           largest(motors, [](const Motor& it) { return max(it.q - it.upper, it.lower - it.q); })});
  return function;
}

/// A step has few rows for a GPU, and small blocks spread them over all of it.
KernelConfig tuned(KernelConfig config) {
  config.tuning = config.device == Device::cuda ? Tuning{.block_x = 32, .variant = trace::direct}
                                                : Tuning{.threads = config.most_threads()};
  return config;
}

}  // namespace

Servo::Servo(const Tree& tree, KernelConfig config)
    : kernel_(trace::compile(*record_step(tree), tuned(std::move(config)))) {}

CompileRequest Servo::cuda_source(const Tree& tree, KernelConfig config) {
  config = tuned(std::move(config));
  return emit_cuda(lower(*record_step(tree), config), config).request;
}

void Servo::set(const ServoTask& task, const Law& law) {
  kernel_->set_parameters(parameters_of(task, law));
}

void Servo::step(const Rows& rows, size_t count, const Stream& stream) {
  kernel_->launch({std::array{rows.q, rows.v, rows.offset},
                   std::array{rows.next_q, rows.next_v, rows.measures}, count},
                  stream);
}

}  // namespace kinescope
