#include "engine/sensing/wrist_view.hpp"

#include <glm/geometric.hpp>

#include "engine/robot/summary.hpp"
#include "engine/scene/holding.hpp"

namespace kinescope {
namespace {

/// In the tool's frame, with its origin.
std::vector<glm::dvec3> gripper_points(const Robot& robot, int tool,
                                       std::span<const double> link_poses) {
  const std::vector<int> links = gripper_links(robot.tree, tool);
  std::vector<glm::dvec3> points{glm::dvec3(0)};
  for (const Shape& shape : robot.visuals) {
    if (std::ranges::count(links, shape.link) == 0) continue;
    const Placement to_tool =
        inverse(placement_in(link_poses, tool)) * placement_in(link_poses, shape.link);
    for (const Vertex& vertex : shape.vertices)
      points.push_back(to_tool * glm::dvec3(vertex.position));
  }
  return points;
}

}  // namespace

Placement wrist_view(const Robot& robot, int tool, std::span<const double> link_poses) {
  const glm::dvec3 ahead = approach_of(robot.tree, tool, link_poses);
  std::vector<glm::dvec3> points = gripper_points(robot, tool, link_poses);
  const auto reach = [&](const glm::dvec3& way) {
    double most = -unlimited;
    for (const glm::dvec3& point : points) most = std::max(most, glm::dot(point, way));
    return most;
  };
  // From far enough back, the fingertips are in the picture.
  const double depth = std::lerp(reach(ahead), -reach(-ahead), 0.65);
  std::erase_if(points, [&](const glm::dvec3& point) { return glm::dot(point, ahead) < depth; });
  const glm::dvec3 up = std::ranges::min(axis_directions, {}, [&](const glm::dvec3& way) {
    return glm::dot(way, ahead) == 0 ? reach(way) : unlimited;
  });
  constexpr double gap = 0.01;
  return {{ahead, glm::cross(up, ahead), up}, depth * ahead + (reach(up) + gap) * up};
}

}  // namespace kinescope
