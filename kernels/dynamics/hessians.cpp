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

/// Row by row, as they are found.
void put_columns(trace::Sheet& sheet, std::span<const char* const> names,
                 const std::vector<Vector>& columns) {
  const size_t n = columns[0].size();
  sheet.begin_section();
  std::vector<int> outputs;
  outputs.reserve(names.size());
  for (const char* name : names) outputs.push_back(sheet.add_output({name, {n, n, n}}));
  for (size_t i = 0; i < n; ++i) {
    for (size_t k = 0; k < outputs.size(); ++k) sheet.put(outputs[k], i * n * n, columns[k][i]);
  }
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

  /// Columns that are found together share their reads, but wait in a GPU's registers.
  std::vector<Vector> columns(std::span<const Variables> wanted) {
    std::vector<Column> causes;
    for (const Variables& by : wanted) causes.push_back(column_of(by));
    std::vector<Vector> all = pairs.torques(causes);
    for (Vector& column : all) column = scaled(-1, column);
    forward.mass.solve_each(all);
    return all;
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
  put_columns(pairs.sheet, std::array{"d2tau_dq2", "d2tau_dv2", "d2tau_dqdv", "dM_dq"},
              pairs.torques({pairs.by_positions(), pairs.by_velocities(),
                             pairs.by_position_and_velocity(pairs.first, pairs.second),
                             pairs.by_acceleration_and_position()}));
  return std::move(pairs.sheet);
}

trace::Sheet forward_dynamics_hessian(Recording& it) {
  ForwardHessian hessian(it, it.freedoms);
  constexpr std::array names{"d2a_dq2", "d2a_dv2", "d2a_dqdv", "dMinv_dq"};
  constexpr std::array<Variables, 4> wanted{
      {{position, position}, {velocity, velocity}, {position, velocity}, {torque, position}}};
  for (const size_t first : {0, 2}) {
    put_columns(hessian.pairs.sheet, std::span(names).subspan(first, 2),
                hessian.columns(std::span(wanted).subspan(first, 2)));
  }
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

  const int output = pairs.sheet.add_output({"H", {2 * n, 3 * n, 3 * n}});
  for (const Variable j : {position, velocity, torque}) {
    const std::vector<Vector> of_a =
        hessian.columns(std::array<Variables, 3>{{{j, position}, {j, velocity}, {j, torque}}});
    // Three blocks make a row, which is best written at once.
    std::array<Vector, 3> of_q;
    std::array<Vector, 3> of_v;
    const auto put_row = [&](size_t row, const std::array<Vector, 3>& blocks) {
      for (size_t k = 0; k < 3; ++k)
        pairs.sheet.put(output, ((3 * row + j) * 3 * n + k) * n, blocks[k][row % n]);
    };
    for (size_t k = 0; k < 3; ++k) of_v[k] = scaled(dt, of_a[k]);
    for (size_t k = 0; k < 3; ++k)
      of_q[k] = displacement_change(it.model, step, it.zeros, scaled(dt, of_v[k]));
    for (const Variable k : {position, velocity, torque}) {
      const Vector bend =
          displacement_bend(it.model, step, change_in(position, j, pairs.first),
                            step_change(j, pairs.first), step_change(k, pairs.second));
      of_q[k] = add_scaled(of_q[k], 1, bend);
    }
    pairs.sheet.begin_section();
    for (size_t row = n; row < 2 * n; ++row) put_row(row, of_v);
    for (size_t row = n; row-- > 0;) put_row(row, of_q);  // A base's take longest.
  }
  return std::move(pairs.sheet);
}

}  // namespace kinescope::dynamics
