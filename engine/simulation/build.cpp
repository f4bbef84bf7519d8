#include "engine/simulation/build.hpp"

#include <glm/geometric.hpp>

#include <algorithm>
#include <cmath>
#include <random>

#include "engine/robot/summary.hpp"
#include "kernels/dynamics/factors.hpp"
#include "kernels/dynamics/mass_matrix.hpp"

namespace kinescope {
namespace {

using namespace dynamics;

void survey_inertias(const Robot& robot, const Model& model, Build& build) {
  constexpr int poses = 12;
  build.locked_inertia.assign(model.velocity_count, 0);
  build.free_inertia.assign(model.velocity_count, unlimited);
  std::mt19937 random(model.velocity_count);  // The same poses each time.
  Vector q(robot.home.begin(), robot.home.end());
  for (int pose = 0; pose < poses; ++pose) {
    const Matrix mass = mass_matrix(model, q);
    const Matrix inverse = Factors(mass).inverse();
    for (size_t k = 0; k < mass.rows; ++k) {
      build.locked_inertia[k] = std::max(build.locked_inertia[k], mass(k, k).constant());
      // At home two axes may line up with no mass between them.
      if (const double free = 1 / inverse(k, k).constant(); free > 0)
        build.free_inertia[k] = std::min(build.free_inertia[k], free);
    }
    for (const Link& link : robot.tree.links) {
      if (!link.joint.independent() || link.joint.velocity_count() != 1) continue;
      const Limits& limits = robot.limits[link.joint.v_index];
      const double home = robot.home[link.joint.q_index];
      const double reach = link.joint.is_hinge() ? 3 : 0.5;
      q[link.joint.q_index] =
          std::lerp(std::max(limits.lower, home - reach), std::min(limits.upper, home + reach),
                    1.0 * random() / std::mt19937::max());
    }
  }
}

double usual_step(const Model& model, const std::vector<double>& locked_inertia) {
  std::vector<double> carried(model.bodies.size());
  double quickest = 0;  // Swing under gravity, in rad/s.
  for (size_t i = carried.size() - 1; i > 0; --i) {
    const Body& body = model.bodies[i];
    carried[i] += body.inertia.mass.constant();
    carried[body.parent] += carried[i];
    quickest = std::max(
        quickest,
        std::sqrt(standard_gravity / std::sqrt(locked_inertia[body.joint.v_index] / carried[i])));
  }
  for (const double step : {1e-3, 5e-4}) {
    if (step * quickest <= 0.025) return step;
  }
  return 2e-4;
}

}  // namespace

Build::Build(Workspace workspace) {
  workspace.setup = {.rotor_inertias = workspace.setup.rotor_inertias,
                     .link_inertials = workspace.setup.link_inertials};
  Tree tree = workspace.tree();
  give_empty_joints_rotors(tree);
  const Model model = constant_model(tree);
  survey_inertias(*workspace.robot, model, *this);
  step = usual_step(model, locked_inertia);

  const std::vector<double> poses = link_poses_at(tree, workspace.robot->home);
  Bounds bounds;
  double moment = 0;
  for (int link = 0; link < std::ssize(tree.links); ++link) {
    const glm::dvec3 origin = placement_in(poses, link).translation;
    const double own = model.links[link].body > 0 ? tree.links[link].inertial.mass : 0;
    bounds.include(origin);
    mass += own;
    moment += own * origin.z;
  }
  size = std::max(glm::distance(bounds.low, bounds.high), 0.1);
  height = mass > 0 ? moment / mass - bounds.low.z : 0;
}

std::vector<int> give_empty_joints_rotors(Tree& tree) {
  std::vector<bool> is_loaded(tree.velocity_count);
  for (const Link& link : tree.links) {
    const bool has_inertia = link.inertial.mass > 0 || link.inertial.inertia != glm::dmat3(0);
    if (link.joint.velocity_count() == 1 && link.joint.rotor_inertia > 0)
      is_loaded[link.joint.v_index] = true;
    for (const Link* above = &link; has_inertia && above->parent >= 0;
         above = &tree.links[above->parent]) {
      if (above->joint.velocity_count() == 1) is_loaded[above->joint.v_index] = true;
    }
  }
  std::vector<int> empty = tree.independent_joints();
  std::erase_if(empty, [&](int link) {
    const Joint& joint = tree.links[link].joint;
    return joint.velocity_count() > 1 || is_loaded[joint.v_index];
  });
  for (const int link : empty) tree.links[link].joint.rotor_inertia = stand_in_rotor;
  return empty;
}

}  // namespace kinescope
