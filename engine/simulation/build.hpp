#pragma once

#include "engine/motion/workspace.hpp"

namespace kinescope {

/// What a simulation's defaults follow from. It leaves out the payload and changed masses, so that
/// changing those shows their effect, and not that of other gains.
struct Build {
  explicit Build(Workspace workspace);

  // For each coordinate, over poses from all over its range.
  std::vector<double> locked_inertia;  ///< The most, with the other joints locked.
  std::vector<double> free_inertia;    ///< The least, with them free.

  double mass = 0;  ///< That moves.
  double size = 0;
  double height = 0;  ///< Of the centre of mass over the lowest link, at home.
  double step = 0;    ///< A millisecond, or less for a robot with parts that can move very fast.
};

inline constexpr double standard_gravity = 9.81;
inline constexpr double stand_in_rotor = 1e-3;

/// Gives that rotor to each hinge and slider that carries nothing, and returns their links.
std::vector<int> give_empty_joints_rotors(Tree& tree);

}  // namespace kinescope
