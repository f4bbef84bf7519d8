#pragma once

#include <span>

#include "engine/motion/move.hpp"
#include "engine/scene/scene.hpp"

// `link_poses` are as `link_poses_at` gives them.
namespace kinescope {

Placement world_placement(const SceneObject& object, std::span<const double> link_poses);

/// The links that move with a link as its gripper: its rigid body's, and any fingers beyond. For
/// one finger, those of the hand.
std::vector<int> gripper_links(const Tree& tree, int link);

inline constexpr std::array<glm::dvec3, 6> axis_directions{
    {{0, 0, 1}, {0, 0, -1}, {1, 0, 0}, {-1, 0, 0}, {0, 1, 0}, {0, -1, 0}}};

/// The one of those, in its own frame, along which a tool points.
glm::dvec3 approach_of(const Tree& tree, int tool, std::span<const double> link_poses);

/// Gives an object to a link, or lets it go, without moving it. The gripper may then touch it.
/// Throws Error if the scene lacks it, or it has a plane.
void hand_over(Scene& scene, const Handover& handover, const Tree& tree,
               std::span<const double> link_poses);

}  // namespace kinescope
