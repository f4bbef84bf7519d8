#pragma once

#include "engine/simulation/scenario.hpp"
#include "kernels/runtime/array.hpp"

namespace kinescope {

/// Every robot's state at one time, in a device's own memory.
struct Snapshot {
  double time = 0;
  Buffer q, v, diverged;
};

/// The first robots of an ensemble, on the host: a row for each.
struct Observation {
  Array q, v, a, tau, diverged;
};

/// Robots that are stepped together on one device.
class Ensemble {
 public:
  /// Compiles the kernel, and puts the robots at their starts. With the configuration's
  /// `live_parameters`, `adjust` can change masses and gravity too.
  Ensemble(const Scenario& scenario, KernelConfig config, unsigned seed,
           bool takes_wrenches = false);

  /// The robot, its tool, the count and the kernel's form must be as they were.
  void adjust(const Scenario& scenario);
  void set_pull(const std::optional<Pull>& pull) { scenario_.controls.pull = pull; }
  // Each of these takes a row for each robot, or one for all.
  /// For Drive::torques.
  void set_torques(std::span<const double> tau) { upload(tau, torques_); }
  /// On the tool, in world axes, if it takes them.
  void set_wrenches(std::span<const double> wrenches) { upload(wrenches, wrenches_); }
  /// Until they are stepped or reset.
  void set_velocities(std::span<const double> v) { upload(v, state_.v); }
  /// In place of the motion's start. It resets.
  void set_starts(std::vector<double> q);

  void reset();
  /// Queues that many steps: as one launch, unless the motion is followed in pieces.
  void advance(size_t steps);
  /// With the accelerations and torques that the next step would have. It waits for the device.
  Observation observe(size_t robots);
  size_t count_diverged();

  /// It waits for the copy.
  Snapshot snapshot() const;
  /// From an ensemble of as many robots, on the same device and in the same precision.
  void restore(const Snapshot& snapshot) { copy(snapshot, state_); }

  const Scenario& scenario() const { return scenario_; }
  const KernelConfig& config() const { return kernel_->config(); }
  const Stream& stream() const { return stream_; }
  size_t count() const { return scenario_.workspace.simulation.count; }
  double time() const { return state_.time; }
  /// Each robot's whole payload, and the factor on its gains.
  const std::vector<double>& payloads() const { return payloads_; }
  const std::vector<double>& gains() const { return gains_; }

 private:
  Buffer allocate(size_t width) const;
  Snapshot allocate_state() const;
  void copy(const Snapshot& from, Snapshot& to) const;
  /// The values repeat until they fill the buffer.
  void upload(std::span<const double> values, const Buffer& to) const;
  void deal_differences();
  /// Sets the controls for the present time. Returns the steps that they hold for.
  size_t aim();
  void launch(size_t robots, size_t steps, const Snapshot& to);

  Scenario scenario_;
  unsigned seed_;
  std::unique_ptr<Kernel> kernel_;
  Stream stream_;
  Snapshot state_;
  Snapshot scratch_;
  Buffer torques_, wrenches_, extra_payloads_, gain_factors_, a_, effort_;
  std::vector<double> starts_;
  std::vector<double> payloads_;
  std::vector<double> gains_;
};

}  // namespace kinescope
