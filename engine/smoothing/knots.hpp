#pragma once

#include "engine/motion/timed_move.hpp"
#include "engine/motion/workspace.hpp"
#include "kernels/smoothing/factors.hpp"

namespace kinescope::smoothing {

/// The fewest.
inline constexpr double knots_a_span = 8;

/// The knots from one stop to the next. Both of those are fixed.
struct KnotLeg {
  size_t first = 0, last = 0;
  const Scene* scene = nullptr;  ///< The timed motion's.
  Waypoint end{};                ///< As the move has it.
};

/// A move or a log as evenly spaced configurations, and what is asked of each.
struct Knots {
  size_t positions = 0;
  std::vector<double> q{};          ///< A row for each, where the search begins or has ended.
  std::vector<double> reference{};  ///< The same rows, where waypoints or the log have them.
  std::vector<KnotRecord> records{};
  std::vector<JointRecord> joints{};
  std::vector<KnotLeg> legs{};
  double spans = 0;
  std::vector<double> scales{};  ///< Of each number of q in a distance.

  size_t count() const { return records.size(); }
  std::span<const double> row(size_t knot) const {
    return std::span(q).subspan(knot * positions, positions);
  }
  std::span<const double> reference_row(size_t knot) const {
    return std::span(reference).subspan(knot * positions, positions);
  }
  /// In joint space, where a gripper's short stroke counts as at least a quarter of a radian.
  double distance(std::span<const double> from, std::span<const double> to) const;
  std::vector<double> point(size_t knot) const { return {row(knot).begin(), row(knot).end()}; }
};

/// The hinges and sliders that may move. Throws Error if there are none.
std::vector<JointRecord> joints_to_smooth(const Workspace& workspace);

/// Enough to show every bend between the waypoints, or all that smoothing leaves of a log.
size_t fewest_knots(const Workspace& workspace, const TimedMove& timed);

/// Lays out `count` of them, or a few more. A Cartesian line, and a leg that moves only the
/// gripper, get none between their ends.
Knots lay_knots(const Workspace& workspace, const TimedMove& timed, size_t count);

/// Begins the search on the spline through fewer knots of the same motion.
void begin_from(const Knots& coarse, const Tree& tree, Knots& fine);

}  // namespace kinescope::smoothing
