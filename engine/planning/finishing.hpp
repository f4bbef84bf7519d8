#pragma once

#include "engine/motion/move_timer.hpp"
#include "engine/planning/posing.hpp"

namespace kinescope::planning {

/// The query's move, through those points. With a pause it stops at each.
Move move_through(const Query& query, const Path::Points& points, std::optional<double> pause);

/// Makes one robot's paths into timed moves, and judges them.
class Finisher {
 public:
  Finisher(const Workspace& workspace, const KernelConfig& config) : timer_(workspace, config) {}

  /// Compiles what finishing needs, so that the first plan's time is like any other's.
  void prepare(const Posed& posed);
  /// A solved plan stays so only if its move, or one that is made of its path, has no violations.
  void finish(const Posed& posed, const Watch& watch, Plan& plan);
  Quality quality_of(const Query& query, const TimedMove& timed);
  MoveTimer& timer() { return timer_; }

 private:
  /// Whether it has no violations.
  bool judge(const Posed& posed, Move move, Plan& plan);
  bool round_corners(const Posed& posed, const Watch& watch, Plan& plan);

  MoveTimer timer_;
  Checker checker_;
  bool is_prepared_ = false;
};

}  // namespace kinescope::planning
