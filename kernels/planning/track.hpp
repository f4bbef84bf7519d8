#pragma once

#include "kernels/dynamics/tree.hpp"
#include "kernels/planning/heat.hpp"
#include "kernels/runtime/compile.hpp"
#include "kernels/runtime/kernel_config.hpp"
#include "kernels/runtime/stream.hpp"
#include "kernels/trace/program.hpp"

namespace kinescope::lanes {

/// A robot's kinematics at a point, and along a line.
struct Placings {
  trace::Program still, moving;
};
Placings placings_of(const Tree& tree, const KernelConfig& config);

/// Runs heats on one device.
class Track {
 public:
  virtual ~Track() = default;

  virtual void set_parameters(std::span<const double> parameters) = 0;
  /// Returns when it is done. The CPU's may be called from several threads at once.
  virtual void run(Heat heat, const std::function<bool()>& is_over) = 0;
};

std::unique_ptr<Track> make_cpu_track(Placings placings, const KernelConfig& config);
std::unique_ptr<Track> make_gpu_track(Placings placings, const KernelConfig& config,
                                      const Stream& stream);
CompileRequest gpu_track_source(const Placings& placings);

}  // namespace kinescope::lanes
