#include "app/panels/overlays.hpp"

#include <glm/gtc/constants.hpp>

#include "app/view/palette.hpp"
#include "engine/robot/summary.hpp"
#include "kernels/dynamics/model.hpp"

namespace kinescope {
namespace {

void draw_trail(const Pen& pen, const Tape& tape) {
  constexpr size_t longest = 90;
  const size_t count = std::min(tape.place(), longest);
  for (size_t age = count; age > 0; --age) {
    const auto tool = [&](size_t ago) { return tape.instants()[tape.place() - ago].moment->tool; };
    pen.line(tool(age), tool(age - 1), {1, 1, 1, 0.8F - 0.8F * age / longest}, 0.12F);
  }
}

/// A torque is an arc round its axis, which nearly closes at the motor's limit.
void draw_joint(const Pen& pen, const Overlays& overlays, const Joint& joint, const Placement& pose,
                double share, double size) {
  const glm::dmat3 axes = pose.rotation * dynamics::joint_frame(joint) * size;
  const glm::dvec3& origin = pose.translation;
  if (overlays.axes)
    pen.line(origin - axes[2], origin + axes[2], ui::series_colour(joint.v_index), 0.12F, true);
  if (!overlays.torques || joint.mimic || std::abs(share) < 0.003) return;
  const ImVec4 ink = ui::colour(std::abs(share) > 0.99 ? palette::alarm : palette::goal);
  const auto at = [&](double along) {
    const double angle = 0.9 * glm::two_pi<double>() * share * along;
    return origin + (joint.is_hinge()
                         ? 0.8 * (axes[0] * std::cos(angle) + axes[1] * std::sin(angle))
                         : 2 * share * along * axes[2]);
  };
  pen.curve(24, at, ink, 0.18F, true);
}

}  // namespace

void draw_overlays(const Simulator& simulator, const Projection& projection, bool has_trail) {
  const Pen pen(projection);
  const Overlays& overlays = simulator.overlays;
  const Moment& moment = *simulator.now()->moment;
  const Tree& tree = moment.scenario->tree;
  const Workspace& workspace = moment.scenario->workspace;
  const std::vector<double> poses = link_poses_at(tree, moment.first.q);
  const std::vector<double>& tau = moment.first.tau;
  const double largest = std::abs(std::ranges::max(tau, {}, [](double x) { return std::abs(x); }));
  const double mass = total_mass(tree);
  const std::vector<Limits> limits = workspace.limits();
  if (has_trail) draw_trail(pen, simulator.tape());

  for (int i = 0; i < std::ssize(tree.links); ++i) {
    const Link& link = tree.links[i];
    const Placement pose = placement_in(poses, i);
    if (overlays.inertias && link.inertial.mass > 0) {
      const auto [centre, axes] = inertia_ellipsoid(link.inertial);
      pen.ellipsoid(pose * centre, pose.rotation * axes, ui::colour(palette::start, 0.8F));
    }
    if (overlays.centres && link.inertial.mass > 0) {
      pen.dot(pose * link.inertial.centre, 0.1F + 0.4F * std::cbrt(link.inertial.mass / mass),
              ui::colour(palette::start));
    }
    if (link.joint.velocity_count() != 1) continue;
    const double limit = limits[link.joint.v_index].effort;
    const double share =
        tau[link.joint.v_index] / (limit < unlimited ? limit : std::max(largest, 1e-9));
    draw_joint(pen, overlays, link.joint, pose, std::clamp(share, -1.0, 1.0),
               0.12 * projection.robot_size);
  }
  if (overlays.centres) {
    const glm::dvec3& centre = moment.balance.centre;
    pen.line(centre, {centre.x, centre.y, 0}, {1, 1, 1, 0.5F}, 0.07F);
    pen.dot(centre, 0.42F, {1, 1, 1, 1});
  }
  if (overlays.velocity_ellipsoid || overlays.force_ellipsoid) {
    const auto [velocity, force] = manipulability(tree, moment.first.q, workspace.setup.tool);
    const double size = 0.35 * projection.robot_size;
    if (overlays.velocity_ellipsoid)
      pen.ellipsoid(velocity.centre, velocity.axes * size, ui::colour(palette::accent));
    if (overlays.force_ellipsoid)
      pen.ellipsoid(force.centre, force.axes * size, ui::colour(palette::goal));
  }
  if (const std::optional<Pull>& pull = simulator.pull) {
    const glm::dvec3 held = placement_in(poses, pull->held.link) * pull->held.point;
    pen.line(held, pull->target, {1, 1, 1, 1}, 0.14F, true);
    pen.dot(held, 0.22F, {1, 1, 1, 1});
  }
}

}  // namespace kinescope
