#include "engine/smoothing/waypoint_fit.hpp"

#include <numeric>

namespace kinescope::smoothing {
namespace {

using Point = std::vector<double>;

/// Within the stops, which a penalty lets a knot pass by a little.
Point point_at(const Knots& knots, size_t knot) {
  Point q = knots.point(knot);
  for (const JointRecord& joint : knots.joints)
    q[joint.q_index] = std::clamp(q[joint.q_index], joint.lower, joint.upper);
  return q;
}

/// A spline through a place where the log rests or turns back would have to crawl everywhere.
std::vector<KnotLeg> legs_between_rests(const Knots& knots, double duration, double tolerance) {
  constexpr double slow = 0.1;  // Of the top speed.
  const size_t last = knots.count() - 1;
  const size_t half_span = std::ceil(last / knots.spans / 2);
  std::vector<double> speeds(last + 1);
  for (size_t i = half_span; i + half_span <= last; ++i)
    speeds[i] = knots.distance(knots.row(i - half_span), knots.row(i + half_span));
  const auto is_slow = [limit = slow * std::ranges::max(speeds)](double speed) {
    return speed <= limit;
  };
  const auto is_near = [&](size_t knot, size_t other) {
    return knots.distance(knots.row(knot), knots.row(other)) < 1.5 * tolerance;
  };
  std::vector<KnotLeg> legs;
  size_t first = 0;
  for (auto end = std::ranges::find_if_not(speeds, is_slow);;) {
    const auto begin = std::find_if(end, speeds.end(), is_slow);
    end = std::find_if_not(begin, speeds.end(), is_slow);
    if (end == speeds.end()) break;
    const size_t rest = std::min_element(begin, end) - speeds.begin();
    if (is_near(first, rest) || is_near(rest, last)) continue;
    const auto resting = std::ranges::count_if(
        begin, end, [&](const double& speed) { return is_near(&speed - speeds.data(), rest); });
    const double pause = std::min(duration * (resting - 1) / last, longest_pause);
    Waypoint& stop = legs.emplace_back(std::exchange(first, rest), rest).end;
    stop.q = point_at(knots, rest);
    stop.pause = std::round(pause * 100) / 100;
  }
  legs.emplace_back(first, last).end = knots.legs.back().end;
  return legs;
}

struct Polyline {
  const Knots& knots;
  std::vector<Point> points{};
  std::vector<double> lengths{};  ///< Up to each point.

  void add(Point point) {
    lengths.push_back(points.empty() ? 0 : lengths.back() + knots.distance(points.back(), point));
    points.push_back(std::move(point));
  }

  Point at(double share) const {
    const double length = share * lengths.back();
    const size_t i = interval_of(lengths, length);
    const double part = (length - lengths[i]) / std::max(lengths[i + 1] - lengths[i], 1e-300);
    Point point = points[i];
    for (size_t k = 0; k < point.size(); ++k) point[k] += part * (points[i + 1][k] - point[k]);
    return point;
  }
};

/// One leg's knots, and those of them that are waypoints so far.
class LegFit {
 public:
  /// Knots that crowd together are left out, as their jitter would count as length.
  LegFit(const Knots& knots, const KnotLeg& leg, double tolerance) : line_{knots} {
    line_.add(point_at(knots, leg.first));
    for (size_t knot = leg.first + 1; knot < leg.last; ++knot) {
      if (knots.distance(knots.row(knot), line_.points.back()) > tolerance)
        line_.add(point_at(knots, knot));
    }
    line_.add(point_at(knots, leg.last));
    chosen_ = {0, line_.points.size() - 1};
  }

  double error() const { return error_; }

  Path::Points waypoints() const {
    Path::Points points;
    for (const size_t i : chosen_) points.push_back(line_.points[i]);
    return points;
  }

  /// Points are matched by their shares of the length, so that going round twice is not going round
  /// once.
  void measure(const Tree& tree, const std::vector<Limits>& limits) {
    constexpr int chords = 32;
    const Path path = Path::through(tree, limits, waypoints());
    std::vector<double> breaks{0};
    breaks.insert(breaks.end(), path.passes().begin(), path.passes().end());
    breaks.push_back(1);
    error_ = 0;
    for (size_t piece = 0; piece + 1 < chosen_.size(); ++piece) {
      Polyline spline{line_.knots};
      for (int i = 0; i <= chords; ++i)
        spline.add(path.position_at(std::lerp(breaks[piece], breaks[piece + 1], 1.0 * i / chords)));
      const double begin = line_.lengths[chosen_[piece]];
      const double length = line_.lengths[chosen_[piece + 1]] - begin;
      double worst = 0;
      std::pair<double, size_t> best_split{-1, 0};
      for (size_t i = chosen_[piece] + 1; i < chosen_[piece + 1]; ++i) {
        const double share = (line_.lengths[i] - begin) / length;
        const double gap = line_.knots.distance(line_.points[i], spline.at(share));
        worst = std::max(worst, gap);
        // Pieces of like lengths swing least, and can be passed at an even pace.
        best_split = std::max(best_split, {gap * std::pow(share * (1 - share), 2), i});
      }
      if (worst > error_) std::tie(error_, split_) = std::pair(worst, best_split.second);
    }
  }

  void add_waypoint() { chosen_.insert(std::ranges::upper_bound(chosen_, split_), split_); }

 private:
  Polyline line_;
  std::vector<size_t> chosen_;
  double error_ = 0;
  size_t split_ = 0;
};

}  // namespace

/// What was taken out tells how much is left. The median passes over the bends that were meant.
double noise_left(const Knots& knots) {
  const size_t together = std::max(knots.count() / knots.spans / knots_a_span, 1.0);
  std::vector<double> removed{0};
  for (size_t first = 0; first + together <= knots.count(); first += together) {
    Point logged(knots.positions), smoothed(knots.positions);
    for (size_t knot = first; knot < first + together; ++knot) {
      std::ranges::transform(logged, knots.reference_row(knot), logged.begin(), std::plus());
      std::ranges::transform(smoothed, knots.row(knot), smoothed.begin(), std::plus());
    }
    removed.push_back(knots.distance(logged, smoothed) / together);
  }
  const auto median = removed.begin() + removed.size() / 2;
  std::ranges::nth_element(removed, median);
  return 1.3 * *median;
}

WaypointFit fit_waypoints(const Workspace& workspace, const Knots& knots, double tolerance) {
  const Tree& tree = workspace.robot->tree;
  const std::vector<Limits> limits = workspace.limits();
  const Log* log = workspace.log.get();
  const std::vector<KnotLeg> legs =
      log != nullptr ? legs_between_rests(knots, log->time.back() - log->time.front(), tolerance)
                     : knots.legs;
  std::vector<LegFit> fits;
  for (const KnotLeg& leg : legs) fits.emplace_back(knots, leg, tolerance).measure(tree, limits);
  const auto worst = [&] { return std::ranges::max_element(fits, {}, &LegFit::error); };
  for (size_t count = legs.size() - 1; count < most_waypoints && worst()->error() > tolerance;
       ++count) {
    LegFit& fit = *worst();
    fit.add_waypoint();
    fit.measure(tree, limits);
  }

  WaypointFit found{.error = worst()->error()};
  found.poses.emplace_back(point_at(knots, 0));
  for (size_t i = 0; i < legs.size(); ++i) {
    const Path::Points points = fits[i].waypoints();
    for (size_t k = 1; k + 1 < points.size(); ++k) found.poses.emplace_back(points[k]);
    found.poses.push_back(legs[i].end);
  }
  return found;
}

}  // namespace kinescope::smoothing
