#pragma once

#include "engine/motion/timed_move.hpp"
#include "engine/motion/workspace.hpp"

namespace kinescope {

/// Takes one robot's timed moves through their handovers, and checks them for collisions. A leg
/// that is in the same scene as last time is not checked again.
class MoveCheck {
 public:
  MoveCheck();
  MoveCheck(MoveCheck&&) noexcept;
  MoveCheck& operator=(MoveCheck&&) noexcept;
  ~MoveCheck();

  /// Adds to its stages, impact, violations and notes. `poses` are those that it was timed for.
  void check(const Workspace& workspace, const std::vector<Waypoint>& poses, TimedMove& timed);

 private:
  struct Memory;
  std::unique_ptr<Memory> memory_;
};

}  // namespace kinescope
