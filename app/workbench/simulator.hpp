#pragma once

#include <future>

#include "engine/simulation/tape.hpp"

namespace kinescope {

class Workbench;

/// What is drawn with a simulated robot.
struct Overlays {
  bool centres = false;  ///< Of mass.
  bool inertias = false;
  bool axes = false;
  bool torques = false;
  bool velocity_ellipsoid = false;
  bool force_ellipsoid = false;
  bool cloud = true;
  bool side_by_side = false;

  bool operator==(const Overlays&) const = default;
};

/// Plays the workspace's simulation on a worker, a slice for each frame.
class Simulator {
 public:
  explicit Simulator(Workbench& bench) : bench_(bench) {}

  bool is_shown = false;  ///< In place of the move. It does nothing while it is not.
  double speed = 1;       ///< Simulated seconds in a real one.
  Overlays overlays;
  std::optional<Pull> pull;

  /// None until the first slice is done, and while it is not shown.
  const Instant* now() const;
  const Tape& tape() const { return tape_; }
  bool playing() const { return playing_; }
  bool is_changing() const { return is_shown && (playing_ || slice_.valid()); }
  /// Why the robot cannot be simulated.
  const std::string& problem() const { return problem_; }
  /// Whether a slice has been under way for long, as when a kernel is being compiled.
  bool is_delayed() const { return slice_.valid() && waited_ > 0.3; }
  /// Robots' steps in a second of the device's time.
  double steps_a_second() const { return steps_a_second_; }

  void play(bool playing) { playing_ = playing; }
  /// Each of these three pauses.
  void seek(double time);
  void step_back();
  /// Along the tape, or at its end by one time step.
  void step_forward();
  void reset();

  /// Takes up a finished slice, and starts the next.
  void advance(double seconds);
  /// Waits for the slice that is under way.
  void wait();
  /// Simulates up to that time, and returns when it is there.
  void run_to(double time);
  /// Lets go of all that it holds on a device.
  void release();

 private:
  KernelConfig config() const;
  bool must_restart() const;
  void start(size_t steps);
  void collect();

  Workbench& bench_;
  Tape tape_;
  std::shared_ptr<LiveSimulation> live_ = std::make_shared<LiveSimulation>();
  std::optional<Workspace> asked_;  ///< What the last slice was for, unless a restart is due.
  Device device_ = Device::cpu;
  bool playing_ = false;
  bool is_unwanted_ = false;  ///< Whether the user has gone elsewhere since the slice began.
  bool is_fresh_ = false;     ///< Whether the slice begins a new tape.
  size_t steps_asked_ = 0;
  double owed_ = 0;  ///< Simulated seconds that are due.
  double waited_ = 0;
  double steps_a_second_ = 0;
  std::string problem_;
  std::future<Instant> slice_;
};

}  // namespace kinescope
