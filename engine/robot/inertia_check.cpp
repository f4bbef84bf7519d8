#include "engine/robot/inertia_check.hpp"

#include <glm/matrix.hpp>

#include <format>

#include "engine/io/text.hpp"

namespace kinescope {
/// A real body's second moment of mass, ∫ r rᵀ dm, has no negative eigenvalue.
bool is_possible(const glm::dmat3& inertia) {
  const double trace = inertia[0][0] + inertia[1][1] + inertia[2][2];
  const double rounding = 1e-3 * std::abs(trace) + 1e-12;
  const glm::dmat3 moment = glm::dmat3(trace / 2 + rounding) - inertia;
  return moment[0][0] > 0 && glm::determinant(glm::dmat2(moment)) > 0 &&
         glm::determinant(moment) > 0;
}

void check_inertias(Robot& robot) {
  const std::vector<Link>& links = robot.tree.links;
  std::vector<double> carried(links.size());
  for (size_t i = links.size(); i-- > 0;) {
    carried[i] += links[i].inertial.mass;
    if (links[i].parent >= 0) carried[links[i].parent] += carried[i];
  }

  std::vector<std::string> impossible;
  std::vector<std::string> massless;
  for (size_t i = 0; i < links.size(); ++i) {
    if (!is_possible(links[i].inertial.inertia)) impossible.push_back(links[i].name);
    if (links[i].joint.type == JointType::fixed) continue;
    robot.has_inertia |= carried[i] > 0;
    if (carried[i] == 0) massless.push_back(links[i].joint.name);
  }
  if (!impossible.empty()) {
    robot.warnings.push_back(
        std::format("No real body has the inertia of these links, which is used as written: {}.",
                    join(impossible)));
  }
  if (!massless.empty()) {
    robot.warnings.push_back(robot.has_inertia
                                 ? std::format("These joints move no mass: {}.", join(massless))
                                 : "No moving link has an <inertial>, so torques are unknown.");
  }
}

}  // namespace kinescope
