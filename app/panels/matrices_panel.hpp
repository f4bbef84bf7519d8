#pragma once

#include "app/workbench/errand.hpp"
#include "app/workbench/workbench.hpp"
#include "engine/studies/kernel_probe.hpp"

namespace kinescope {

/// Heat maps of the joint-space matrices, or of any robot kernel's results, for the simulated robot
/// or at the move's playhead.
class MatricesPanel {
 public:
  void draw(Workbench& bench);

  /// The chosen kernel's, as they are shown.
  const std::vector<KernelProbe::Output>& outputs() const { return outputs_; }

 private:
  struct Prepared {
    const KernelEntry* entry;
    std::shared_ptr<const Robot> robot;
    std::shared_ptr<KernelProbe> probe{};
    std::string problem{};  ///< In place of that.
  };

  /// Begins the column beside the maps, with the choice of what they show.
  void begin_side(float width);
  void draw_dynamics(const Workbench& bench);
  /// Null until the chosen kernel is ready for the open robot.
  const Prepared* follow_kernel(Workbench& bench);
  void draw_kernel(Workbench& bench);

  const KernelEntry* entry_ = nullptr;  ///< None is the joint-space matrices.
  double slice_ = 1;                    ///< Along the first of three axes.
  Errand<std::pair<const KernelEntry*, std::uint64_t>, Prepared> errand_{Jobs::Manner::quiet};

  // What was last computed, and what for.
  std::pair<std::uint64_t, RobotState> matrices_for_;
  JointMatrices matrices_;
  std::pair<std::shared_ptr<KernelProbe>, RobotState> outputs_for_;
  std::vector<KernelProbe::Output> outputs_;
};

}  // namespace kinescope
