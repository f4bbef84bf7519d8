#pragma once

#include <cstdint>

#include "engine/motion/move_timer.hpp"

namespace kinescope {

/// Keeps one robot's move, or its log, timed, checked and sampled while the user edits it.
class Preview {
 public:
  /// Of a line. Odd, so that a sample falls on the peak of velocity.
  static constexpr size_t sample_count = 513;

  /// Compiles the robot's kernels, which on a GPU is work for a worker.
  Preview(const Workspace& workspace, const KernelConfig& config);

  /// The workspace must hold the same robot. It costs nothing if nothing has changed.
  void update(const Workspace& workspace);

  const Workspace& workspace() const { return workspace_; }
  const TimedMove& timed() const { return timed_; }
  /// Evenly spaced. Waypoints and logs get more of them.
  const Samples& samples() const { return samples_; }
  /// Those samples, or all of a log's rows.
  const Curves& curves() const { return timed_.log ? timer_.replay()->curves() : curves_; }
  const Stream& stream() const { return kernels_.stream(); }
  const MotionKernels& kernels() const { return kernels_; }
  /// For timing variants of the move.
  MoveTimer& timer() { return timer_; }
  /// Differs after every change but a sensor's, among all previews.
  std::uint64_t revision() const { return revision_; }
  /// What the torque kernel took for the samples.
  double kernel_seconds() const { return kernels_.kernel_seconds(); }

  /// `progress` is the share of the duration that has passed.
  std::vector<double> configuration_at(double progress) const;
  /// Each queues every link's pose into the device's memory: for rows of q, or for all samples.
  void queue_poses_of(std::span<const double> q, size_t rows, float* poses);
  void queue_sample_poses(float* poses);

 private:
  void recompute(const Workspace& workspace);

  Workspace workspace_;
  MotionKernels kernels_;
  MoveTimer timer_;

  std::vector<double> times_;
  Samples samples_;
  Curves curves_;
  Mirror instant_;
  TimedMove timed_;
  std::uint64_t revision_ = 0;
};

}  // namespace kinescope
