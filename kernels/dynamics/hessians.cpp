#include "kernels/dynamics/hessians.hpp"

#include "kernels/dynamics/displacement.hpp"
#include "kernels/dynamics/forward.hpp"
#include "kernels/dynamics/second_order.hpp"

namespace kinescope::dynamics {
namespace {

using Column = SecondOrder::Column;
using Key = SecondOrder::Key;

enum Variable { position, velocity, torque };
using Variables = std::pair<Variable, Variable>;

void put_column(trace::Sheet& sheet, const char* name, const Vector& column) {
  const size_t n = column.size();
  const int output = sheet.add_output({name, {n, n, n}});
  for (size_t i = 0; i < n; ++i) sheet.put(output, i * n * n, column[i]);
}

/// Differentiating tau(q, v, a) = tau twice gives M ∂²a = −∂²tau − ∂M ∂a − ∂M ∂a.
class ForwardHessian {
 public:
  ForwardHessian(Recording& it, size_t pitch)
      : forward(it), pairs(it.function, it.model, forward.space, pitch) {
    gradients_ = spread(it.model.team, it.model.axes.size(), [&](const Lane& lane) {
      const auto [by_position, by_velocity] = forward.columns(lane);
      return joined({by_position, by_velocity, forward.mass.solve(it.model.unit(lane))});
    });
  }

  Vector first_derivative(Variable by, Key axis) {
    const size_t n = forward.it.freedoms;
    return pairs.sheet.pick(axis, [&](int k) {
      return Vector(gradients_[k].begin() + by * n, gradients_[k].begin() + (by + 1) * n);
    });
  }

  /// Hands `take` each one's place in the list, and its column.
  void find(std::span<const Variables> wanted,
            const std::function<void(size_t, const Vector&)>& take) {
    // The columns of a group wait in a GPU's registers.
    const size_t groups = wanted.size() * forward.it.freedoms / 112 + 1;
    for (size_t group = 0, done = 0; group < groups; ++group) {
      std::vector<Column> columns;
      while (done + columns.size() < wanted.size() * (group + 1) / groups)
        columns.push_back(column_of(wanted[done + columns.size()]));
      for (const Vector& torques : pairs.torques(columns))
        take(done++, forward.mass.solve(scaled(-1, torques)));
    }
  }

  ForwardGradient forward;
  SecondOrder pairs;

 private:
  Column column_of(Variables by) {
    if (by == Variables(velocity, velocity)) return pairs.by_velocities();
    if (by == Variables(position, position)) {
      Column column = pairs.by_positions();
      column.weights.emplace_back(pairs.outer, first_derivative(position, pairs.inner));
      column.weights.emplace_back(pairs.inner, first_derivative(position, pairs.outer));
      return column;
    }
    if (by.first != position && by.second != position) return {};
    const Key turned = by.first == position ? pairs.first : pairs.second;
    const Key other = by.first == position ? pairs.second : pairs.first;
    const Variable kind = by.first == position ? by.second : by.first;
    Column column = kind == velocity ? pairs.by_position_and_velocity(turned, other) : Column{};
    column.weights.emplace_back(turned, first_derivative(kind, other));
    return column;
  }

  std::vector<Vector> gradients_;
};

}  // namespace

trace::Sheet inverse_dynamics_hessian(Recording& it) {
  const Vector v = it.rates("v");
  const Vector a = it.rates("a");
  const JointSpace space(it.model, it.q, v, a, it.wrenches());
  SecondOrder pairs(it.function, it.model, space, it.freedoms);
  const std::vector<Vector> columns =
      pairs.torques({pairs.by_positions(), pairs.by_velocities(),
                     pairs.by_position_and_velocity(pairs.first, pairs.second),
                     pairs.by_acceleration_and_position()});
  for (size_t k = 0; const char* name : {"d2tau_dq2", "d2tau_dv2", "d2tau_dqdv", "dM_dq"})
    put_column(pairs.sheet, name, columns[k++]);
  return std::move(pairs.sheet);
}

trace::Sheet forward_dynamics_hessian(Recording& it) {
  ForwardHessian hessian(it, it.freedoms);
  constexpr std::array names{"d2a_dq2", "d2a_dv2", "d2a_dqdv", "dMinv_dq"};
  constexpr std::array<Variables, 4> wanted{
      {{position, position}, {velocity, velocity}, {position, velocity}, {torque, position}}};
  hessian.find(wanted, [&](size_t k, const Vector& column) {
    put_column(hessian.pairs.sheet, names[k], column);
  });
  return std::move(hessian.pairs.sheet);
}

trace::Sheet step_hessian(Recording& it) {
  const size_t n = it.freedoms;
  ForwardHessian hessian(it, 3 * n);
  SecondOrder& pairs = hessian.pairs;
  const Scalar dt = it.function.parameters(std::array{it.time_step()})[0];
  const Vector step = scaled(dt, add_scaled(hessian.forward.v, dt, hessian.forward.a));
  const auto change_in = [&](Variable of, Variable by, Key axis) {
    return of == by ? pairs.sheet.pick(axis, [&](int k) { return it.model.unit({.index = k}); })
                    : it.zeros;
  };
  const auto step_change = [&](Variable by, Key axis) {
    return scaled(
        dt, add_scaled(change_in(velocity, by, axis), dt, hessian.first_derivative(by, axis)));
  };

  std::vector<Variables> wanted;
  for (const Variable j : {position, velocity, torque}) {
    for (const Variable k : {position, velocity, torque}) wanted.emplace_back(j, k);
  }
  const int output = pairs.sheet.add_output({"H", {2 * n, 3 * n, 3 * n}});
  hessian.find(wanted, [&](size_t block, const Vector& of_a) {
    const auto [j, k] = wanted[block];
    const Vector of_v = scaled(dt, of_a);
    const Vector bend =
        displacement_bend(it.model, step, change_in(position, j, pairs.first),
                          step_change(j, pairs.first), step_change(k, pairs.second));
    const Vector of_q = displacement_change(it.model, step, it.zeros, scaled(dt, of_v));
    for (size_t i = 0; const Scalar& entry : joined({add_scaled(of_q, 1, bend), of_v}))
      pairs.sheet.put(output, ((3 * i++ + j) * 3 * n + k) * n, entry);
  });
  return std::move(pairs.sheet);
}

}  // namespace kinescope::dynamics
