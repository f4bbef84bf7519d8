#include "engine/motion/replay.hpp"

#include <algorithm>
#include <cmath>
#include <numeric>

#include "engine/motion/ground_rules.hpp"

namespace kinescope {
namespace {

/// A time between two of a log's rows.
struct Between {
  size_t row;
  double length;
  double share;

  Between(const Log& log, double time) {
    // A stamp counted from 1970 has too few digits left to add a time to.
    const auto since = [&](double stamp) { return stamp - log.time[0]; };
    const auto inner = std::span(log.time).subspan(1, log.time.size() - 2);
    row = std::ranges::upper_bound(inner, time, {}, since) - inner.begin();
    length = since(log.time[row + 1]) - since(log.time[row]);
    share = (time - since(log.time[row])) / length;
  }

  void blend(const std::vector<double>& rows, std::span<double> into) const {
    const double* before = &rows[row * into.size()];
    for (size_t k = 0; k < into.size(); ++k)
      into[k] = std::lerp(before[k], before[into.size() + k], share);
  }
};

void blend_quaternion(const double* from, const double* to, double share, std::span<double> into) {
  const double sign = std::inner_product(from, from + 4, to, 0.0) < 0 ? -1 : 1;
  for (size_t k = 0; k < 4; ++k) into[k] = std::lerp(from[k], sign * to[k], share);
  const double length = std::sqrt(std::inner_product(into.begin(), into.end(), into.begin(), 0.0));
  for (double& part : into) part /= length;
}

/// What passes a limit by fewer standard deviations of its noise may not have.
constexpr double doubtful = 5;

LogNoise noise_in(const Log& log, int coordinate) {
  return log.noise.empty() ? LogNoise{} : log.noise[coordinate];
}

/// What the accelerations' noise makes of a torque, where that is greatest.
double torque_noise(const Log& log, std::span<const double> tau, int coordinate,
                    MotionKernels& kernels) {
  const size_t rows = log.time.size();
  const size_t n = tau.size() / rows;
  size_t peak = coordinate;
  for (size_t i = peak; i < tau.size(); i += n) {
    if (std::abs(tau[i]) > std::abs(tau[peak])) peak = i;
  }
  const auto row_of = [&](std::span<const double> all) {
    return all.subspan(peak / n * (all.size() / rows), all.size() / rows);
  };
  double noise = 0;
  for (size_t k = 0; k < log.noise.size(); ++k) {
    if (log.noise[k].acceleration == 0) continue;
    std::vector<double> a(row_of(log.a).begin(), row_of(log.a).end());
    a[k] += log.noise[k].acceleration;
    noise =
        std::hypot(noise, kernels.torques(row_of(log.q), row_of(log.v), a)[coordinate] - tau[peak]);
  }
  return noise;
}

}  // namespace

void interpolate(const Tree& tree, const Log& log, double time, const StateRows& state) {
  if (const double duration = log.time.back() - log.time[0]; time > duration) {
    Between(log, duration).blend(log.q, state.q);
    for (const std::span<double> rates : {state.v, state.a}) std::ranges::fill(rates, 0);
    return;
  }
  const Between at(log, time);
  at.blend(log.q, state.q);
  at.blend(log.a, state.a);
  const size_t nq = state.q.size();
  const size_t nv = state.v.size();
  const double* q = &log.q[at.row * nq];
  const double* v = &log.v[at.row * nv];
  const double* a = &log.a[at.row * nv];
  const auto cubic = [&](const double* value, size_t width, const double* rate) {
    return Cubic<double>{value[0], value[width], at.length * rate[0], at.length * rate[nv]}
        .at(at.share)
        .s;
  };
  for (size_t k = 0; k < nv; ++k) state.v[k] = cubic(v + k, nv, a + k);
  for (const Link& link : tree.links) {
    const Joint& joint = link.joint;
    if (joint.independent() && joint.velocity_count() == 1)
      state.q[joint.q_index] = cubic(q + joint.q_index, nq, v + joint.v_index);
    if (!joint.has_quaternion()) continue;
    const int first = joint.quaternion_index();
    blend_quaternion(q + first, q + nq + first, at.share, state.q.subspan(first, 4));
  }
}

void interpolate_efforts(const Log& log, double time, std::span<double> efforts) {
  Between(log, time).blend(log.effort, efforts);
}

Replay::Replay(std::shared_ptr<const Log> log) : log_(std::move(log)) {
  const size_t rows = log_->time.size();
  curves_ = {log_->time, {log_->q, rows},     {log_->v, rows}, {log_->a, rows},
             {},         {log_->effort, rows}};
}

TimedMove Replay::check(const Workspace& workspace, MotionKernels& kernels) {
  const Tree& tree = workspace.robot->tree;
  const size_t rows = log_->time.size();
  if (std::exchange(setup_, workspace.setup) != workspace.setup) {
    tau_ = kernels.torques(log_->q, log_->v, log_->a, std::move(tau_));
    curves_.tau = {tau_, rows};
  }
  TimedMove timed{.start = {log_->q.begin(), log_->q.begin() + tree.position_count},
                  .goal = {log_->q.end() - tree.position_count, log_->q.end()},
                  .log = log_,
                  .samples = rows,
                  .limits = workspace.limits(),
                  .notes = log_->notes};
  timed.shortest_duration = timed.duration();
  std::ranges::move(torque_notes(workspace), std::back_inserter(timed.notes));

  for (const int link : log_->joints) {
    const Joint& joint = tree.links[link].joint;
    if (joint.velocity_count() != 1) continue;
    const Limits& limits = timed.limits[joint.v_index];
    const auto [low, high] = curves_.q.extremes(joint.q_index);
    const double slack = position_tolerance + doubtful * noise_in(*log_, joint.v_index).position;
    const bool is_low = low < limits.lower - slack;
    if (is_low || high > limits.upper + slack)
      timed.violations.push_back(out_of_range(joint, is_low ? low : high, limits));
  }
  for (const Coordinate& coordinate : velocity_coordinates(tree, tree.independent_joints())) {
    for (const Quantity quantity : {Quantity::velocity, Quantity::acceleration, Quantity::torque}) {
      if (quantity == Quantity::torque && !workspace.robot->has_inertia) continue;
      const auto [low, high] = curves_.of(quantity).extremes(coordinate.index);
      const double limit = timed.limits[coordinate.index].*limit_on(quantity);
      const double peak = std::max(high, -low);
      if (!exceeds(peak, limit)) continue;
      const LogNoise own = noise_in(*log_, coordinate.index);
      const double noise = quantity == Quantity::velocity ? own.velocity
                           : quantity == Quantity::acceleration
                               ? own.acceleration
                               : torque_noise(*log_, tau_, coordinate.index, kernels);
      if (exceeds(peak - doubtful * noise, limit))
        timed.violations.push_back(over_limit(coordinate, quantity, peak, limit));
    }
  }
  return timed;
}

}  // namespace kinescope
