#include "engine/motion/path.hpp"

#include <algorithm>
#include <cmath>

#include "kernels/planning/joint_path.hpp"

namespace kinescope {
namespace {

void take_shortest_arcs(const Tree& tree, Path::Points& points) {
  for (size_t i = 1; i < points.size(); ++i)
    dynamics::align_quaternions(tree, points[i - 1], points[i]);
}

bool turns(const Tree& tree, const std::vector<double>& from, const std::vector<double>& to) {
  return std::ranges::any_of(tree.links, [&](const Link& link) {
    const int at = link.joint.quaternion_index();
    return link.joint.has_quaternion() && !std::equal(&from[at], &from[at] + 4, &to[at]);
  });
}

/// A line of a quaternion's numbers would not turn at an even rate.
Path::Points samples_of_line(const Tree& tree, const Path::Points& ends) {
  constexpr int count = 65;
  Path::Points samples;
  for (int i = 0; i < count; ++i) {
    samples.push_back(constants_of(
        dynamics::joint_line(tree, TimeScaling::linear, {ends[0].begin(), ends[0].end()},
                             {ends[1].begin(), ends[1].end()}, 1, i, count)
            .q));
  }
  return samples;
}

}  // namespace

size_t interval_of(std::span<const double> rising, double value) {
  return std::upper_bound(rising.begin() + 1, rising.end() - 1, value) - rising.begin() - 1;
}

Progress<double> Path::Piece::at(double u) const {
  auto [value, rate, change] = cubic.at(u);
  // These terms leave the ends' values and slopes alone: u²(1 − u)² times a line.
  const double early = (curvature_from - cubic.at(0).change) / 2;
  const double tilt = (curvature_to - cubic.at(1).change) / 2 - early;
  if (early == 0 && tilt == 0) return {value, rate, change};
  const double line = early + tilt * u;
  const double hump = u * (1 - u);
  const double hump_rate = 1 - 2 * u;
  return {value + hump * hump * line, rate + hump * (2 * hump_rate * line + hump * tilt),
          change + 2 * (hump_rate * hump_rate - 2 * hump) * line + 4 * hump * hump_rate * tilt};
}

/// A curve stays among its Bézier control points.
bool Path::Piece::may_leave(double lower, double upper) const {
  const auto& [from, to, slope_from, slope_to] = cubic;
  const auto [low, high] =
      std::minmax({from + slope_from / 5, from + 2 * slope_from / 5 + curvature_from / 20,
                   to - slope_to / 5, to - 2 * slope_to / 5 + curvature_to / 20});
  return low < std::min({lower, from, to}) || high > std::max({upper, from, to});
}

Path::Path(const Tree& tree, const Points& points, std::vector<double> knots, SplineEnds ends)
    : ends_(ends),
      width_(tree.position_count),
      knots_(std::move(knots)),
      pieces_((knots_.size() - 1) * width_),
      tangents_(tree) {
  std::vector<double> lengths(knots_.size() - 1);
  for (size_t i = 0; i < lengths.size(); ++i) lengths[i] = knots_[i + 1] - knots_[i];
  std::vector<double> values(points.size());
  for (size_t k = 0; k < width_; ++k) {
    std::ranges::transform(points, values.begin(), [k](const auto& point) { return point[k]; });
    const std::vector<double> slopes = spline_slopes(lengths, values, ends);
    for (size_t i = 0; i < lengths.size(); ++i) {
      const Cubic<double> cubic{values[i], values[i + 1], lengths[i] * slopes[i],
                                lengths[i] * slopes[i + 1]};
      piece(i, k) = {cubic, cubic.at(0).change, cubic.at(1).change};
    }
  }
}

Path Path::through(const Tree& tree, const std::vector<Limits>& limits, Points points) {
  take_shortest_arcs(tree, points);
  // Centripetal knots swing least between points that are unevenly spaced.
  Points distinct{points[0]};
  std::vector<double> knots{0};
  std::vector<double> passes;
  for (size_t i = 1; i < points.size(); ++i) {
    const double gap = joint_distance(distinct.back(), points[i]);
    const bool is_last = i + 1 == points.size();
    if (gap > 1e-9 || (is_last && distinct.size() == 1)) {
      distinct.push_back(points[i]);
      knots.push_back(knots.back() + std::sqrt(std::max(gap, 1e-9)));
    }
    if (!is_last) passes.push_back(knots.back());
  }
  distinct.back() = points.back();
  for (double& pass : passes) pass /= knots.back();
  for (const double total = knots.back(); double& knot : knots) knot /= total;

  const bool is_arc = distinct.size() == 2 && turns(tree, distinct[0], distinct[1]);
  Path path = is_arc ? along(tree, samples_of_line(tree, distinct))
                     : Path(tree, distinct, std::move(knots), SplineEnds::natural);
  path.passes_ = std::move(passes);
  if (distinct.size() == 2) return path;
  for (const int link : tree.independent_joints()) {
    const Joint& joint = tree.links[link].joint;
    if (joint.velocity_count() == 1) path.keep_within(joint.q_index, limits[joint.v_index]);
  }
  return path;
}

Path Path::along(const Tree& tree, Points samples) {
  take_shortest_arcs(tree, samples);
  std::vector<double> knots(samples.size());
  for (size_t i = 0; i < knots.size(); ++i) knots[i] = 1.0 * i / (knots.size() - 1);
  return {tree, samples, std::move(knots), SplineEnds::not_a_knot};
}

void Path::keep_within(size_t coordinate, const Limits& limits) {
  const size_t count = knots_.size() - 1;
  const auto rest_at = [&](size_t knot) {
    if (knot > 0)
      piece(knot - 1, coordinate).cubic.slope_to = piece(knot - 1, coordinate).curvature_to = 0;
    if (knot < count)
      piece(knot, coordinate).cubic.slope_from = piece(knot, coordinate).curvature_from = 0;
  };
  // Resting changes the piece before too. One that rests at both ends never leaves.
  for (size_t i = 0; i < count;) {
    if (!piece(i, coordinate).may_leave(limits.lower, limits.upper)) {
      ++i;
      continue;
    }
    rest_at(i);
    rest_at(i + 1);
    if (i > 0) --i;
  }
}

bool Path::is_still() const {
  return std::ranges::all_of(pieces_,
                             [](const Piece& one) { return one.cubic.from == one.cubic.to; });
}

std::vector<double> Path::position_at(double s) const {
  std::vector<double> q(width_);
  std::vector<double> unused(width_);
  state_at({s, 0, 0}, {q, unused, unused});
  return q;
}

[[gnu::flatten]] void Path::state_at(const Progress<double>& progress,
                                     const StateRows& state) const {
  thread_local std::vector<double> scratch;
  scratch.resize(2 * width_);
  const std::span dq = std::span(scratch).first(width_);
  const std::span ddq = std::span(scratch).last(width_);

  const size_t index = interval_of(knots_, progress.s);
  const double length = knots_[index + 1] - knots_[index];
  const double u = (progress.s - knots_[index]) / length;
  const double u_rate = progress.rate / length;
  const double u_change = progress.change / length;
  for (size_t k = 0; k < width_; ++k) {
    const auto [value, slope, curvature] = pieces_[index * width_ + k].at(u);
    state.q[k] = value;
    dq[k] = slope * u_rate;
    ddq[k] = curvature * u_rate * u_rate + slope * u_change;
  }
  tangents_.convert(state.q, dq, ddq, state.v, state.a);
}

}  // namespace kinescope
