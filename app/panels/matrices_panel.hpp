#pragma once

#include "app/workbench/workbench.hpp"

namespace kinescope {

/// Heat maps of the joint-space matrices, for the simulated robot or at the move's playhead.
class MatricesPanel {
 public:
  void draw(const Workbench& bench);

 private:
  // What they were last computed for.
  std::uint64_t revision_ = 0;
  RobotState state_;
  JointMatrices matrices_;
};

}  // namespace kinescope
