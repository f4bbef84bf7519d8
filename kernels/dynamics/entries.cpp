#include "kernels/dynamics/entries.hpp"

#include <numbers>

#include "kernels/dynamics/inverse_dynamics.hpp"
#include "kernels/dynamics/kinematics.hpp"
#include "kernels/dynamics/traced_entry.hpp"

namespace kinescope {

using namespace dynamics;

Port position_port(const Tree& tree, std::string name) {
  return {.name = std::move(name),
          .shape = {static_cast<size_t>(tree.position_count)},
          .space = Space::positions,
          .low = -std::numbers::pi,
          .high = std::numbers::pi};
}

Port velocity_port(const Tree& tree, std::string name) {
  return {.name = std::move(name),
          .shape = {static_cast<size_t>(tree.velocity_count)},
          .space = Space::velocities};
}

KernelEntry pose_entry() {
  return traced_entry(
      {"pose", "One link's frame in the world"},
      [](trace::Function& function, const Subject& subject, const Vector& parameters) {
        const Vector q = function.input(position_port(subject.tree, "q"));
        Vector pose;
        append_matrix(pose, link_pose(build_model(subject.tree, parameters), q, subject.frame));
        function.output({"pose", {4, 4}}, pose);
      });
}

KernelEntry link_poses_entry() {
  return traced_entry(
      {"link-poses", "Every link's frame in the world"},
      [](trace::Function& function, const Subject& subject, const Vector& parameters) {
        const Vector q = function.input(position_port(subject.tree, "q"));
        Vector poses;
        for (const Transform& pose : link_poses(build_model(subject.tree, parameters), q)) {
          append_matrix(poses, pose);
        }
        function.output({"poses", {subject.tree.links.size(), 4, 4}}, poses);
      });
}

KernelEntry inverse_dynamics_entry() {
  return traced_entry(
      {.name = "inverse-dynamics",
       .summary = "Joint torques that give the accelerations",
       .needs_inertia = true},
      [](trace::Function& function, const Subject& subject, const Vector& parameters) {
        const Tree& tree = subject.tree;
        const Vector q = function.input(position_port(tree, "q"));
        const Vector v = function.input(velocity_port(tree, "v"));
        const Vector a = function.input(velocity_port(tree, "a"));
        std::optional<ExternalWrench> external;
        if (subject.has_wrench) {
          const Vector wrench = function.input({"wrench", {6}});
          external = {subject.frame, {Vec3::from(wrench, 0), Vec3::from(wrench, 3)}};
        }
        function.output(velocity_port(tree, "tau"),
                        inverse_dynamics(build_model(tree, parameters), q, v, a, external));
      });
}

}  // namespace kinescope
