#pragma once

#include <array>
#include <string_view>

namespace kinescope {

/// How progress s along a path grows with the share u of the time.
enum class TimeScaling {
  cubic,    ///< s = 3u² - 2u³, from rest to rest.
  quintic,  ///< s = 10u³ - 15u⁴ + 6u⁵, which also starts and ends with no acceleration.
  linear,   ///< s = u, for a path's shape alone.
};

constexpr std::string_view to_string(TimeScaling scaling) {
  return std::array{"cubic", "quintic", "linear"}[static_cast<size_t>(scaling)];
}

/// A number and its first two derivatives.
template <class Number>
struct Progress {
  Number s, rate, change;
};

template <class Number>
Progress<Number> progress_at(TimeScaling scaling, const Number& u) {
  if (scaling == TimeScaling::linear) return {u, 1, 0};
  const Number hump = u * (1 - u);
  if (scaling == TimeScaling::cubic) return {u * u * (3 - 2 * u), 6 * hump, 6 - 12 * u};
  return {u * u * u * (10 + u * (6 * u - 15)), 30 * hump * hump, hump * (60 - 120 * u)};
}

}  // namespace kinescope
