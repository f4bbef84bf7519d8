#pragma once

#include "engine/collision/robot_shapes.hpp"
#include "engine/motion/workspace.hpp"

namespace kinescope {

/// The robot's links in their order, then the objects that it holds, then the obstacles, each
/// under its own name. The first call for a robot, a sphere count or a held shape fits spheres.
std::shared_ptr<const World> world_of(const Robot& robot, const Scene& scene,
                                      std::optional<int> sphere_count = {});

/// A world that has only those obstacles, and no robot.
std::shared_ptr<const World> obstacles_of(const Scene& scene);

/// Why a pair of a world's parts is not checked, as "neighbours" or "the SRDF". Empty if it is.
std::string why_allowed(const Robot& robot, const Scene& scene, const Part& a, const Part& b);

/// Throws Error if a link lacks a shape that it should have, so that "free" could be wrong.
void require_shapes(const Robot& robot);

}  // namespace kinescope
