#include "kernels/trace/elementary.hpp"

#include <limits>
#include <numbers>

namespace kinescope::trace {
namespace {

using std::numbers::pi;

/// The sum of coefficient(k) * (-x)^k for k below `terms`, by Horner's rule.
template <class Coefficient>
Scalar alternating_series(const Scalar& x, int terms, Coefficient coefficient) {
  Scalar sum = coefficient(terms - 1);
  for (int k = terms - 2; k >= 0; --k) sum = fused_mul_add(sum, -x, coefficient(k));
  return sum;
}

double inverse_factorial(int n) { return n == 0 ? 1 : inverse_factorial(n - 1) / n; }

/// angle = rest + half_turns * pi, with rest within a quarter turn of zero.
struct Reduced {
  Scalar rest;
  Scalar parity;  ///< Holds half_turns in its last mantissa bits.
};

Reduced reduce(const Scalar& angle, Precision precision) {
  const bool single = precision == Precision::f32;
  // Adding this leaves no bits for a fraction, so the sum is rounded to an integer.
  const double rounder = single ? 0x1.8p23 : 0x1.8p52;
  const double pi_high = single ? std::numbers::pi_v<float> : pi;
  const auto pi_low = single ? pi - pi_high : std::sin(pi);

  const Scalar shifted = fused_mul_add(angle, 1 / pi, rounder);
  const Scalar half_turns = shifted - rounder;
  return {fused_mul_add(half_turns, -pi_low, fused_mul_add(half_turns, -pi_high, angle)), shifted};
}

}  // namespace

Scalar expand_sin(const Scalar& angle, Precision precision) {
  const auto [rest, parity] = reduce(angle, precision);
  const Scalar series = alternating_series(rest * rest, precision == Precision::f32 ? 6 : 11,
                                           [](int k) { return inverse_factorial(2 * k + 1); });
  return record(Op::flip_if_odd, rest * series, parity);
}

Scalar expand_cos(const Scalar& angle, Precision precision) {
  const auto [rest, parity] = reduce(angle, precision);
  const Scalar series = alternating_series(rest * rest, precision == Precision::f32 ? 7 : 11,
                                           [](int k) { return inverse_factorial(2 * k); });
  return record(Op::flip_if_odd, series, parity);
}

Scalar expand_atan2(const Scalar& y, const Scalar& x, Precision precision) {
  const Scalar run = abs(x);
  const Scalar rise = abs(y);
  const double tiny = precision == Precision::f32 ? std::numeric_limits<float>::min()
                                                  : std::numeric_limits<double>::min();
  Scalar tangent = min(run, rise) / max(max(run, rise), tiny);
  // Halving the angle twice brings the tangent under 0.2, where the series is short.
  for (int i = 0; i < 2; ++i) tangent = tangent / (1 + sqrt(1 + tangent * tangent));
  Scalar angle =
      tangent * alternating_series(tangent * tangent, precision == Precision::f32 ? 5 : 11,
                                   [](int k) { return 4.0 / (2 * k + 1); });

  angle = if_negative(run - rise, pi / 2 - angle, angle);
  angle = if_negative(x, pi - angle, angle);
  return if_negative(y, -angle, angle);
}

}  // namespace kinescope::trace
