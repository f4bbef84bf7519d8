#include "engine/scene/holding.hpp"

#include <glm/geometric.hpp>

#include "engine/robot/summary.hpp"
#include "engine/scene/editing.hpp"
#include "kernels/runtime/error.hpp"

namespace kinescope {

Placement world_placement(const SceneObject& object, std::span<const double> link_poses) {
  return object.holder ? placement_in(link_poses, *object.holder) * object.placement
                       : object.placement;
}

std::vector<int> gripper_links(const Tree& tree, int link) {
  int first = mover_of(tree, link);
  if (const int parent = tree.links[first].parent; parent >= 0) {
    const int hand = mover_of(tree, parent);
    const auto fingers = std::ranges::count_if(tree.links, [&](const Link& other) {
      return other.parent >= 0 && other.joint.type != JointType::fixed &&
             mover_of(tree, other.parent) == hand;
    });
    if (fingers > 1 && hand != 0) first = hand;
  }
  std::vector<int> links{first};
  for (int i = first + 1; i < std::ssize(tree.links); ++i) {
    if (carries(tree, first, i)) links.push_back(i);
  }

  // A base, or an upper arm, has more than fingers beyond it.
  constexpr double longest_gripper = 0.35;
  const auto reaches_far = [&](int tip) {
    double reach = 0;
    for (; tip > first; tip = tree.links[tip].parent)
      reach += glm::length(tree.links[tip].origin.translation);
    return reach > longest_gripper;
  };
  const int body = mover_of(tree, link);
  const auto is_elsewhere = [&](int other) { return mover_of(tree, other) != body; };
  if (first == 0 || std::ranges::any_of(links, [&](int other) {
        return is_elsewhere(other) && reaches_far(other);
      }))
    std::erase_if(links, is_elsewhere);
  return links;
}

/// Robots differ on which axis that is, so it is the one that leads on from the links before.
glm::dvec3 approach_of(const Tree& tree, int tool, std::span<const double> link_poses) {
  const Placement to_tool = inverse(placement_in(link_poses, tool));
  glm::dvec3 behind(0);
  for (int link = tool; link >= 0 && glm::length(behind) < 1e-3; link = tree.links[link].parent)
    behind = to_tool * placement_in(link_poses, link).translation;
  return std::ranges::min(axis_directions, {},
                          [&](const auto& way) { return glm::dot(way, behind); });
}

void hand_over(Scene& scene, const Handover& handover, const Tree& tree,
               std::span<const double> link_poses) {
  const auto& [name, holder] = handover;
  const std::optional<size_t> found = scene.find(name);
  if (!found) throw Error("The scene has no object named '{}'.", name);
  SceneObject& object = scene.objects[*found];
  if (holder && has_plane(object)) throw Error("'{}' has a plane, which no link can hold.", name);
  object.placement = world_placement(object, link_poses);
  if (holder) object.placement = inverse(placement_in(link_poses, *holder)) * object.placement;
  object.holder = holder;
  object.touch_links = holder ? gripper_links(tree, *holder) : std::vector<int>();
}

}  // namespace kinescope
