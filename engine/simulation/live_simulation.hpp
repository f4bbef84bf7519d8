#pragma once

#include "engine/simulation/crowd.hpp"
#include "engine/simulation/insight.hpp"

namespace kinescope {

/// The 5th, 25th, 50th, 75th and 95th.
using Percentiles = std::array<double, 5>;

/// What is known on the host about an ensemble at one time.
struct Moment {
  std::shared_ptr<const Scenario> scenario;
  double time = 0;
  RobotState first;  ///< The robot that has no spread.
  Balance balance;
  glm::dvec3 tool{0};
  /// Of each number of q, and then of the tool's x, y and z, among the first `sampled_robots`.
  std::vector<Percentiles> spread;
  size_t diverged = 0;
  bool has_first_diverged = false;
};

inline constexpr size_t sampled_robots = 2048;

/// A moment, with what it takes to draw it and to go on from it.
struct Instant {
  std::shared_ptr<const Moment> moment;
  std::shared_ptr<const Snapshot> state;
  std::shared_ptr<Crowd> crowd;

  bool operator==(const Instant&) const = default;
};

/// Runs a simulation a slice at a time, each short enough for a window to stay live, and each with
/// whatever the user has changed since the last. One thread at a time may use it.
class LiveSimulation {
 public:
  struct Slice {
    Workspace workspace;
    TimedMove timed;
    KernelConfig config;
    unsigned seed = 0;
    /// None starts afresh. It must be of the same robot, count, device and precision.
    std::shared_ptr<const Snapshot> from{};
    size_t steps = 0;  ///< The most to take. A device that would need too long takes fewer.
    std::optional<Pull> pull{};
  };

  /// It compiles what it lacks. Throws Error for a robot that cannot be simulated.
  Instant run(const Slice& slice);
  /// Robots' steps in a second of the last slice's launch.
  double steps_a_second() const { return ensemble_ ? ensemble_->count() / seconds_a_step_ : 0; }

 private:
  void prepare(const Slice& slice);
  Moment observe();

  std::shared_ptr<const Scenario> scenario_;
  Footing footing_;
  std::optional<Ensemble> ensemble_;
  std::unique_ptr<Kernel> position_;
  std::shared_ptr<Crowd> crowd_;
  double seconds_a_step_ = 1;
};

}  // namespace kinescope
