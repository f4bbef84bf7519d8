#include "engine/collision/surround.hpp"

#include "engine/collision/world_of.hpp"

namespace kinescope {

Surround surround_for(const KernelEntry& entry, const Workspace& workspace) {
  if (!entry.needs_world) return {};
  // A field at points has no use for the robot, whose shapes take time to read.
  if (entry.name.find("potential") != std::string::npos)
    return {obstacles_of(workspace.scene), workspace.field};
  require_shapes(*workspace.robot);
  return {world_of(*workspace.robot, workspace.scene, workspace.sphere_count),
          entry.name == "joint-field" ? std::optional(workspace.field) : std::nullopt};
}

}  // namespace kinescope
