#pragma once

#include "engine/motion/workspace.hpp"
#include "kernels/runtime/kernel.hpp"
#include "kernels/runtime/mirror.hpp"
#include "kernels/runtime/timer.hpp"
#include "kernels/trajectory/time_scaling.hpp"

namespace kinescope {

/// A move with its ends and its duration settled.
struct Line {
  std::vector<double> start;
  std::vector<double> goal;
  TimeScaling method = TimeScaling::quintic;
  double duration = 1;
};

/// Evenly spaced samples of a line, batch-first, on the host and on the device.
struct Samples {
  Mirror q, v, a, tau;
  size_t count = 0;

  explicit Samples(const Stream& stream) : q(stream), v(stream), a(stream), tau(stream) {}
};

/// One robot's kernels on one device, in f64. A change of setup needs no recompile.
class MotionKernels {
 public:
  /// Each kernel is compiled when it is first used.
  MotionKernels(const Workspace& workspace, KernelConfig config);

  /// Compiles them all now.
  void prepare();
  /// The workspace must hold the same robot.
  void apply_setup(const Workspace& workspace);

  /// Runs the trajectory and inverse dynamics kernels, and waits for the host's copies.
  void sample(const Line& line, size_t count, Samples& samples);
  /// Queues each link's 4×4 pose, row by row, for configurations that are on the device.
  void link_poses(const double* q, size_t count, float* poses);

  const Stream& stream() const { return stream_; }
  /// None for a kernel that it does not run.
  std::optional<Tuning> tuning_of(const std::string& name) const;
  /// What the kernels of the last `sample` took.
  double kernel_seconds() const { return kernel_seconds_; }

 private:
  std::unique_ptr<Kernel> compile(const std::string& name) const;
  Kernel& kernel(const std::string& name);

  Tree tree_;
  KernelConfig config_;
  Stream stream_;
  Timer timer_;
  Mirror ends_;
  std::map<std::string, std::unique_ptr<Kernel>> kernels_;
  double kernel_seconds_ = 0;
};

}  // namespace kinescope
