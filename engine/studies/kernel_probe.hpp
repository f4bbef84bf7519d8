#pragma once

#include "engine/motion/timed_move.hpp"
#include "engine/simulation/insight.hpp"
#include "kernels/runtime/registry.hpp"

namespace kinescope {

/// Runs any robot kernel for one state, on the CPU in f64, so that its results can be looked at.
class KernelProbe {
 public:
  struct Output {
    std::string name;
    std::vector<size_t> shape;
    std::vector<double> values;
  };

  /// Compiles it, which is work for a worker. Throws Error if the robot does not suit it.
  KernelProbe(const KernelEntry& entry, const Workspace& workspace, const TimedMove& timed);

  /// A trajectory's outputs have its samples on their first axis.
  std::vector<Output> run(const RobotState& state);
  /// Where its inputs come from, a line for each source.
  const std::string& sources() const { return sources_; }

 private:
  using Feed = std::function<std::vector<double>(const RobotState&)>;

  std::unique_ptr<Kernel> kernel_;
  std::vector<Feed> feeds_;
  std::string sources_;
};

}  // namespace kinescope
