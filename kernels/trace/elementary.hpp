#pragma once

#include "kernels/runtime/precision.hpp"
#include "kernels/trace/scalar.hpp"

// Elementary functions in plain arithmetic. Unlike library calls they have no branches, and give
// the same bits on both devices. The error is a few units in the last place of 1.

namespace kinescope::trace {

/// For angles up to 1e7 in f32 and 1e15 in f64, past which a float's own step nears a radian.
Scalar expand_sin(const Scalar& angle, Precision precision);
Scalar expand_cos(const Scalar& angle, Precision precision);

Scalar expand_atan2(const Scalar& y, const Scalar& x, Precision precision);

}  // namespace kinescope::trace
