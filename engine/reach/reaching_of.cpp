#include "engine/reach/reaching_of.hpp"

#include "engine/motion/workspace.hpp"

namespace kinescope {

Reaching reaching_of(const std::vector<Limits>& limits, std::vector<int> joints) {
  Reaching reaching{.joints = std::move(joints)};
  for (const Limits& each : limits) reaching.stops.push_back({each.lower, each.upper});
  return reaching;
}

Reaching reaching_of(const Workspace& workspace, unsigned seed) {
  Reaching reaching = reaching_of(workspace.limits(), workspace.moving_joints());
  reaching.seed = seed;
  return reaching;
}

}  // namespace kinescope
