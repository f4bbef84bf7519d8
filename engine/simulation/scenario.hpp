#pragma once

#include "engine/motion/timed_move.hpp"
#include "engine/simulation/footing.hpp"

namespace kinescope {

/// A workspace as the rollout kernel takes it, with all its defaults settled.
struct Scenario {
  /// `line` is the move that PD and computed torque follow. Throws Error if the mass matrix has no
  /// inverse.
  Scenario(const Workspace& of, const Line& line, const Footing& footing);

  Workspace workspace;
  Tree tree;
  RolloutForm form;
  RolloutControls controls;
  std::vector<double> start;  ///< Lifted clear of the ground.
  std::vector<std::string> notes;
};

}  // namespace kinescope
