#pragma once

#include "engine/robot/limits.hpp"
#include "kernels/trajectory/spline.hpp"
#include "kernels/trajectory/tangent.hpp"

namespace kinescope {

/// Where to put states: a row of each quantity for each.
struct StateRows {
  std::span<double> q, v, a;
  size_t count = 1;

  StateRows row(size_t i) const {
    const size_t positions = q.size() / count;
    const size_t velocities = v.size() / count;
    return {q.subspan(i * positions, positions), v.subspan(i * velocities, velocities),
            a.subspan(i * velocities, velocities)};
  }
};

/// A curve in joint space with continuous second derivatives, over s from 0 to 1.
class Path {
 public:
  using Points = std::vector<std::vector<double>>;

  /// A natural spline, which between two points is a line. Where it would swing past a joint's
  /// limit, that joint rests for an instant at the nearest points instead.
  static Path through(const Tree& tree, const std::vector<Limits>& limits, Points points);
  /// From evenly spaced samples of a smooth curve.
  static Path along(const Tree& tree, Points samples);

  /// The s at which its pieces meet.
  const std::vector<double>& knots() const { return knots_; }
  /// The s of each point that it was made to pass through, between its ends.
  const std::vector<double>& passes() const { return passes_; }
  /// Whether its points are samples, and so are close together.
  bool is_sampled() const { return ends_ == SplineEnds::not_a_knot; }
  bool is_still() const;
  std::vector<double> position_at(double s) const;
  /// `progress` has the derivatives of s by time.
  void state_at(const Progress<double>& progress, const StateRows& state) const;

 private:
  /// A coordinate between two knots: a cubic, with the curvature at each end open to change.
  struct Piece {
    Cubic<double> cubic;
    double curvature_from;
    double curvature_to;

    Progress<double> at(double u) const;
    bool may_leave(double lower, double upper) const;
  };

  Path(const Tree& tree, const Points& points, std::vector<double> knots, SplineEnds ends);
  Piece& piece(size_t index, size_t coordinate) { return pieces_[index * width_ + coordinate]; }
  void keep_within(size_t coordinate, const Limits& limits);

  SplineEnds ends_;
  size_t width_;
  std::vector<double> knots_;
  std::vector<double> passes_;
  std::vector<Piece> pieces_;
  dynamics::Tangents tangents_;
};

/// The i for which `value` lies from rising[i] to rising[i + 1], or the nearest.
size_t interval_of(std::span<const double> rising, double value);

}  // namespace kinescope
