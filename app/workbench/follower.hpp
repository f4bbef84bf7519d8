#pragma once

#include <deque>

#include "app/workbench/study.hpp"
#include "engine/planning/mppi_pursuit.hpp"

namespace kinescope {

/// MPPI as a live controller, which drives the robot from the move's start towards its goal while
/// the user edits that and the scene. It draws nothing.
class Follower {
 public:
  using Sighting = planning::Pursuit::Sighting;

  explicit Follower(Workbench& bench) : bench_(bench) {}

  /// Call it once in each frame that shows it, with the time since the last.
  void follow(double seconds);

  /// Goes on from where the robot was stopped, or else from the move's start.
  void start() { is_live_ = true; }
  void stop();
  /// Puts the robot back at the move's start.
  void reset() { wants_reset_ = true; }
  bool is_live() const { return is_live_; }

  /// The latest frame. Null unless it is live and has had one.
  const Sighting* sighting() const { return is_live_ ? sighting_.get() : nullptr; }

  struct Reading {
    double time, distance, clearance, cost;
    double arrival, frame_seconds;  ///< By the clock.
  };
  static constexpr double seconds_kept = 10;
  const std::deque<Reading>& readings() const { return readings_; }

  struct Pace {
    double frames_a_second, frame_seconds;
  };
  /// Over about the last second.
  std::optional<Pace> pace() const;

 private:
  void take_answer();

  Workbench& bench_;
  bool is_live_ = false;
  bool wants_reset_ = false;
  double owed_ = 0;  ///< Seconds that have passed for the user, but not yet for the robot.
  size_t frames_ = 0;
  Study<planning::Pursuit> study_;
  std::shared_ptr<planning::Pursuit> pursuit_;
  Errand<size_t, std::shared_ptr<const Sighting>> errand_{Jobs::Manner::quiet};
  std::shared_ptr<const Sighting> sighting_;
  std::deque<Reading> readings_;
};

}  // namespace kinescope
