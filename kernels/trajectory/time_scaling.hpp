#pragma once

#include <cmath>
#include <optional>
#include <string_view>

namespace kinescope {

/// How progress s along a path grows with the share u of the time, from rest to rest.
enum class TimeScaling {
  cubic,    ///< s = 3u² - 2u³
  quintic,  ///< s = 10u³ - 15u⁴ + 6u⁵, which also starts and ends with no acceleration.
};

constexpr std::string_view to_string(TimeScaling scaling) {
  return scaling == TimeScaling::cubic ? "cubic" : "quintic";
}

/// s and its first two derivatives by u.
template <class Number>
struct Progress {
  Number s, rate, change;
};

template <class Number>
Progress<Number> progress_at(TimeScaling scaling, const Number& u) {
  const Number hump = u * (1 - u);
  if (scaling == TimeScaling::cubic) return {u * u * (3 - 2 * u), 6 * hump, 6 - 12 * u};
  return {u * u * u * (10 + u * (6 * u - 15)), 30 * hump * hump, hump * (60 - 120 * u)};
}

/// The largest magnitude of each derivative of s by u.
struct ScalingPeaks {
  double velocity;
  double acceleration;
  std::optional<double> jerk;  ///< None if the acceleration steps.
};

inline ScalingPeaks peaks_of(TimeScaling scaling) {
  if (scaling == TimeScaling::cubic) return {1.5, 6, std::nullopt};
  return {1.875, 10 / std::sqrt(3.0), 60};
}

}  // namespace kinescope
