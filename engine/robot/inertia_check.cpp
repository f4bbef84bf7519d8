#include "engine/robot/inertia_check.hpp"

#include <glm/matrix.hpp>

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

  using enum ModelProblem::Kind;
  std::vector<int> massless;
  for (int i = 0; i < std::ssize(links); ++i) {
    if (!is_possible(links[i].inertial.inertia)) {
      robot.problems.push_back(
          {impossible_inertia, i, "No real body has the inertia given. It is used as written."});
    }
    if (links[i].joint.type == JointType::fixed) continue;
    robot.has_inertia |= carried[i] > 0;
    if (carried[i] == 0) massless.push_back(i);
  }
  if (robot.has_inertia) {
    for (const int link : massless)
      robot.problems.push_back({absent_inertia, link, "A joint moves no mass. Add an <inertial>."});
  } else if (!massless.empty()) {
    robot.problems.push_back(
        {absent_inertia, -1, "No moving link has an <inertial>, so torques are unknown."});
  }
}

}  // namespace kinescope
