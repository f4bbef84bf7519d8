#pragma once

#include "kernels/dynamics/recording.hpp"
#include "kernels/trace/sheet.hpp"

// Entry [i, j, k] of each is the derivative of the gradient's entry [i, j] by k.
namespace kinescope::dynamics {

trace::Sheet inverse_dynamics_hessian(Recording& it);
trace::Sheet forward_dynamics_hessian(Recording& it);
trace::Sheet step_hessian(Recording& it);

}  // namespace kinescope::dynamics
