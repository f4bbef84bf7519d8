#include "engine/collision/surround.hpp"

#include "engine/collision/world_of.hpp"
#include "engine/reach/reaching_of.hpp"
#include "engine/sensing/sight.hpp"

namespace kinescope {
namespace {

struct Surround {
  std::shared_ptr<const World> world;
  std::optional<Field> field;
};

Surround surround_for(const KernelEntry& entry, const Workspace& workspace) {
  if (!entry.needs_world) return {};
  const Signature signature = entry.signature({workspace.robot->tree});
  const auto field =
      signature.outputs[0].name == "potential" ? std::optional(workspace.field) : std::nullopt;
  // A field at points has no use for the robot, whose shapes take time to read.
  if (signature.inputs[0].space != Space::positions) return {obstacles_of(workspace.scene), field};
  require_shapes(*workspace.robot);
  return {world_of(*workspace.robot, workspace.scene, workspace.sphere_count), field};
}

}  // namespace

Subject subject_of(const KernelEntry& entry, const Workspace& workspace, const Tree& tree,
                   unsigned seed) {
  auto [world, field] = surround_for(entry, workspace);
  return {.tree = tree,
          .frame = workspace.setup.tool,
          .reaching = reaching_of(workspace, seed),
          .world = std::move(world),
          .field = std::move(field)};
}

void surround(Problem& problem, const Workspace& workspace) {
  const auto [world, field] = surround_for(*problem.entry, workspace);
  problem.world = world;
  problem.field = field;
  problem.sight = problem.entry->family == Family::rays
                      ? sight_of(workspace, problem.entry->name == "lidar")
                      : nullptr;
}

}  // namespace kinescope
