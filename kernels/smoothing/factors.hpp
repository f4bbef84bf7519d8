#pragma once

#include <cmath>

#include "kernels/linalg/loops.hpp"
#include "kernels/linalg/sparse_matrix.hpp"

namespace kinescope::smoothing {

using linalg::FactorView;
using std::sqrt;
#include "kernels/smoothing/factors.cuh"

inline constexpr std::string_view factors_text =
#include "kernels/smoothing/factors.cuh.inc"
    ;

}  // namespace kinescope::smoothing
