#include "kernels/simulation/runge_kutta.hpp"

#include <deque>

#include "kernels/dynamics/displacement.hpp"
#include "kernels/dynamics/forward.hpp"
#include "kernels/runtime/error.hpp"
#include "kernels/trajectory/tangent.hpp"

namespace kinescope::dynamics {
namespace {

/// What a step is given, after q.
struct StepInputs {
  Recording& it;
  Vector v = it.rates("v");
  Vector tau = it.rates("tau");
  std::vector<ExternalWrench> wrenches = it.wrenches();
  Scalar dt = it.function.parameters(std::array{it.time_step()})[0];
};

/// The dynamics, linearised at one stage's state.
struct LinearStage : ForwardGradient {
  using ForwardGradient::ForwardGradient;

  Phase rate_change(const Phase& change, Vector of_tau) const {
    const size_t n = it.freedoms;
    const Vector step = tangent_velocity(it.model, q, change.q);
    for (size_t i = 0; i < n; ++i) {
      for (size_t j = 0; j < n; ++j)
        of_tau[i] += -(slopes(i, j) * step[j]) - slopes(n + i, j) * change.v[j];
    }
    return {position_rate_change(it.model, q, v, change.q, step, change.v), mass.solve(of_tau)};
  }

  /// The torques' by q, above those by v. They are sparse, where the accelerations' are not.
  Matrix slopes = by_columns(it.model, 2 * it.freedoms, [this](const Lane& lane) {
    const auto [by_position, by_velocity] = space.torque_gradient(lane);
    return joined({by_position, by_velocity});
  });
};

}  // namespace

Phase runge_kutta(const Phase& now, const Scalar& h,
                  const std::function<Phase(size_t stage, const Phase&)>& rate_at) {
  const auto moved = [](const Phase& from, const Scalar& by, const Phase& rate) {
    return Phase{add_scaled(from.q, by, rate.q), add_scaled(from.v, by, rate.v)};
  };
  Phase rate = rate_at(0, now);
  Phase sum = rate;
  for (size_t stage = 1; stage < 4; ++stage) {
    rate = rate_at(stage, moved(now, stage_shares[stage] * h, rate));
    sum = moved(sum, stage < 3 ? 2 : 1, rate);
  }
  return moved(now, h * (1.0 / 6), sum);
}

void record_rk4_step(Recording& it) {
  const StepInputs given{it};
  const Phase next = runge_kutta({it.q, given.v}, given.dt, [&](size_t, const Phase& at) {
    return Phase{position_rate(it.model, at.q, at.v),
                 Forward{it, at.q, at.v, given.tau, given.wrenches}.a};
  });
  it.give_positions("q", displaced(it.model, next.q, it.zeros));
  it.give("v", next.v);
}

/// The derivative of a step is the same step of the linearised dynamics.
void record_rk4_step_gradient(Recording& it) {
  constexpr size_t most = 48;  // Its code grows as the cube.
  const size_t n = it.freedoms;
  if (n > most) {
    throw Error("rk4-step-gradient takes robots of up to {} degrees of freedom, and this has {}.",
                most, n);
  }
  const StepInputs given{it};
  std::deque<LinearStage> stages;  // Each points into itself.
  const Phase next = runge_kutta({it.q, given.v}, given.dt, [&](size_t, const Phase& at) {
    return Phase{position_rate(it.model, at.q, at.v),
                 stages.emplace_back(it, at.q, at.v, given.tau, given.wrenches).a};
  });

  // Inputs count through q, v and tau.
  const auto by_inputs = [&](size_t first, size_t count) {
    const std::vector<Vector> columns = spread(it.model.team, count, [&](const Lane& lane) {
      const auto unit = [&](size_t from) {
        return lane.pick([&](int k) {
          Vector all(3 * n);
          all[first + k] = 1;
          return Vector(all.begin() + from, all.begin() + from + n);
        });
      };
      const Vector of_tau = unit(2 * n);
      const Phase change = runge_kutta(
          {position_rate(it.model, it.q, unit(0)), unit(n)}, given.dt,
          [&](size_t stage, const Phase& at) { return stages[stage].rate_change(at, of_tau); });
      return joined({tangent_velocity(it.model, next.q, change.q), change.v});
    });
    Matrix matrix{2 * n, count};
    for (size_t k = 0; k < count; ++k) matrix.add_to_column(k, columns[k]);
    return matrix;
  };
  it.give("A", by_inputs(0, 2 * n));
  it.give("B", by_inputs(2 * n, n));
}

}  // namespace kinescope::dynamics
