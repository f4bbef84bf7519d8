#pragma once

#include "engine/motion/timed_move.hpp"
#include "engine/simulation/footing.hpp"

namespace kinescope {

/// A workspace as the rollout kernel takes it, with all its defaults settled.
struct Scenario {
  /// `timed` is the motion that PD and computed torque follow. Throws Error if the mass matrix has
  /// no inverse.
  Scenario(const Workspace& of, TimedMove timed, const Footing& footing);

  /// Whether the controls are set anew for each short piece of the motion, which is no plain line.
  bool is_followed_in_pieces() const { return !form.scaling; }

  Workspace workspace;
  TimedMove motion;
  Tree tree;
  RolloutForm form;
  RolloutControls controls;
  std::vector<double> start;  ///< Lifted clear of the ground.
  std::vector<std::string> notes;
};

}  // namespace kinescope
