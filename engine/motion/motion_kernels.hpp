#pragma once

#include "engine/motion/path.hpp"
#include "engine/motion/workspace.hpp"
#include "kernels/runtime/kernel.hpp"
#include "kernels/runtime/mirror.hpp"
#include "kernels/runtime/timer.hpp"

namespace kinescope {

/// States and their torques, batch-first, on the host and on the device.
struct Samples {
  Mirror q, v, a, tau;
  size_t count = 0;

  explicit Samples(const Stream& stream) : q(stream), v(stream), a(stream), tau(stream) {}

  /// Loses the contents. Returns the host's rows.
  StateRows resize(const Tree& tree, size_t rows);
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

  /// From the states on the host. It waits for the host's copy.
  void find_torques(Samples& samples);
  /// For rows on the host, into the memory of `tau`. The kernels must be the CPU's.
  std::vector<double> torques(std::span<const double> q, std::span<const double> v,
                              std::span<const double> a, std::vector<double> tau = {});
  /// Adds what the setup's wrench asks of each joint, for rows on the host. Those two include it.
  void add_wrench(std::span<const double> q, std::span<double> tau) const;
  /// Queues each link's 4×4 pose, row by row, for configurations that are on the device.
  void link_poses(const double* q, size_t count, float* poses);

  const Tree& tree() const { return tree_; }
  bool has_wrench() const { return wrench_kernel_ != nullptr; }
  const Stream& stream() const { return stream_; }
  /// None for a kernel that it does not run.
  std::optional<Tuning> tuning_of(const std::string& name) const;
  /// What the kernel of the last `find_torques` took.
  double kernel_seconds() const { return kernel_seconds_; }

 private:
  std::unique_ptr<Kernel> compile(const std::string& name) const;
  Kernel& kernel(const std::string& name);
  void queue_torques(std::array<const void*, 3> state, double* tau, size_t count);
  void apply_wrench(const Setup& setup);

  Tree tree_;
  KernelConfig config_;
  Stream stream_;
  Timer timer_;
  std::map<std::string, std::unique_ptr<Kernel>> kernels_;
  double kernel_seconds_ = 0;
  /// Null with no wrench. It has the tool compiled in, so it is the CPU's, which compiles at once.
  std::unique_ptr<Kernel> wrench_kernel_;
  int wrench_link_ = 0;
};

}  // namespace kinescope
