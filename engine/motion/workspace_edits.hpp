#pragma once

#include "engine/motion/workspace.hpp"

namespace kinescope {

/// Copies the settings that change nothing of the move or of a simulation.
inline void copy_side_settings(const Workspace& from, Workspace& to) {
  to.sensors = from.sensors;
  to.control = from.control;
  to.smoothing = from.smoothing;
  to.planning = from.planning;
}

/// A robot whose URDF has no inertias has known torques for as long as these give it some.
void set_link_inertials(Workspace& workspace, std::map<int, Inertial> inertials);

/// The link's own, or what the setup has in its place. It has no changed mass and no payload.
const Inertial& inertial_of(const Workspace& workspace, int link);

}  // namespace kinescope
