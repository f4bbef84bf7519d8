#pragma once

#include "app/workbench/workbench.hpp"

namespace kinescope {

/// MPPI as a live controller, which drives the robot from the move's start towards its goal while
/// the user edits that and the scene. It draws nothing.
class Follower {
 public:
  explicit Follower(Workbench& bench) : bench_(bench) {}

  /// Call it once in each frame that shows it.
  void follow();

  /// Goes on from where the robot was stopped, or else from the move's start.
  void start() { is_live_ = true; }
  void stop() { is_live_ = false; }
  bool is_live() const { return is_live_; }

 private:
  Workbench& bench_;
  bool is_live_ = false;
};

}  // namespace kinescope
