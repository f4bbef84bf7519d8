#pragma once

#include <array>
#include <span>
#include <vector>

namespace kinescope::optimiser {

using Points = std::vector<std::vector<double>>;

/// A term's shape at s, and its first three derivatives. The first two make a line. The rest are
/// sines, which leave its ends where they are, and as straight as a natural spline's.
std::vector<std::array<double, 4>> shapes_at(double s, int term_count);

/// A smooth curve in joint space, over s from 0 to 1.
struct Curve {
  int term_count = 0;
  std::vector<float> terms{};  ///< A row for each coordinate.

  /// Along the straight lines between points, at an even speed and with the corners rounded.
  static Curve near(const Points& points, int term_count);

  size_t width() const { return terms.size() / term_count; }
  std::vector<double> at(double s, int order = 0) const;
  /// Both ends, and points between, through which a spline with centripetal knots follows it: not
  /// only in shape, but in speed too.
  Points waypoints(int pieces) const;
};

}  // namespace kinescope::optimiser
