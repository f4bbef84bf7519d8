#pragma once

#include "engine/motion/course.hpp"
#include "engine/motion/move_check.hpp"
#include "engine/motion/replay.hpp"
#include "engine/reach/reach.hpp"

namespace kinescope {

/// Times and checks one robot's moves. It works on the CPU, as each step waits for the last. Legs
/// that an edit has left alone are not worked out again.
class MoveTimer {
 public:
  MoveTimer(const Workspace& workspace, KernelConfig config);

  /// Its log, or else its move. The workspace must hold the same robot. Throws Error on a setting
  /// that is out of range.
  TimedMove time(const Workspace& workspace);
  /// If it was a log that was last timed.
  const std::optional<Replay>& replay() const { return replay_; }
  /// These two are for the setup and the group that were last timed.
  MotionKernels& kernels() { return kernels_; }
  Reach& reach(const Workspace& workspace);

 private:
  struct Known {
    std::shared_ptr<const Leg> leg;
    std::optional<DeadEnd> dead_end;
  };

  const Known& leg_of(const Workspace& workspace, const Stretch& stretch, Pacing method);

  MotionKernels kernels_;
  std::optional<Reach> reach_;
  std::optional<Replay> replay_;
  MoveCheck collisions_;
  /// What the known legs are for.
  std::tuple<Setup, std::optional<int>, std::vector<Limits>> conditions_;
  std::map<std::pair<Stretch, Pacing>, Known> known_;
};

}  // namespace kinescope
