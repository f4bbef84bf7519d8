#pragma once

#include "engine/simulation/demos.hpp"

namespace kinescope {

/// Problems for optimal control. `find_demo` knows them too.
std::span<const Demo> control_demos();

/// Whether a workspace that has no file is such a problem, and so belongs in the Control tab.
inline bool poses_control_problem(const Workspace& workspace) {
  return workspace.control != ControlSetup{};
}

}  // namespace kinescope
