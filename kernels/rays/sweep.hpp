#pragma once

#include <cmath>

#include "kernels/rays/optics.hpp"

namespace kinescope::rays {

#include "kernels/rays/sweep.cuh"

/// A single row lies midway between the fan's limits.
inline Sweep sweep_of(const Fan& fan, size_t columns, size_t rows) {
  const double across = fan.across / columns;
  const double up = rows > 1 ? (fan.highest - fan.lowest) / (rows - 1) : 0;
  const auto in_half_turns = [](double angle) {
    return static_cast<float>(angle / std::numbers::pi);
  };
  return {in_half_turns((across - fan.across) / 2), in_half_turns(across),
          in_half_turns((fan.lowest + fan.highest - up * (rows - 1)) / 2), in_half_turns(up)};
}

/// Between a camera's pixels at unit depth, with that many across its view.
inline double pixel_pitch(const Camera& camera, size_t width) {
  return 2 * std::tan(camera.field_of_view / 2) / width;
}

}  // namespace kinescope::rays
