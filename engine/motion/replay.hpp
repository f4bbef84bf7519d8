#pragma once

#include "engine/motion/series.hpp"
#include "engine/motion/timed_move.hpp"

namespace kinescope {

/// A log, with the torques that the model gives for it.
class Replay {
 public:
  explicit Replay(std::shared_ptr<const Log> log);
  Replay(const Replay&) = delete;  // Its curves point into it.
  Replay& operator=(const Replay&) = delete;

  /// Against the limits that are given, with no defaults. The kernels must be the CPU's, with the
  /// workspace's setup.
  TimedMove check(const Workspace& workspace, MotionKernels& kernels);

  const std::shared_ptr<const Log>& log() const { return log_; }
  /// These two are as of the last check.
  const Curves& curves() const { return curves_; }
  std::span<const double> torques() const { return tau_; }

 private:
  std::shared_ptr<const Log> log_;
  std::optional<Setup> setup_;
  std::vector<double> tau_;
  Curves curves_;
};

/// A log's state at a time since its start. Positions and velocities follow cubics, which their
/// rates shape, and accelerations follow lines.
void interpolate(const Tree& tree, const Log& log, double time, const StateRows& state);
/// The same for its efforts, along lines.
void interpolate_efforts(const Log& log, double time, std::span<double> efforts);

}  // namespace kinescope
