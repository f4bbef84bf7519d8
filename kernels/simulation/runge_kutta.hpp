#pragma once

#include "kernels/dynamics/recording.hpp"

namespace kinescope::dynamics {

/// A state, its rate, or a small change of either. Each has a number for each of q's.
struct Phase {
  Vector q;
  Vector v;
};

/// How far into the step each stage is.
inline constexpr std::array stage_shares{0.0, 0.5, 0.5, 1.0};

/// The classical method of the fourth order. Quaternions are stepped as four plain numbers, which
/// keeps the order, and come out a little off unit length.
Phase runge_kutta(const Phase& now, const Scalar& h,
                  const std::function<Phase(size_t stage, const Phase&)>& rate_at);

/// As `step` and `step-gradient`, by that method.
void record_rk4_step(Recording& it);
void record_rk4_step_gradient(Recording& it);

}  // namespace kinescope::dynamics
