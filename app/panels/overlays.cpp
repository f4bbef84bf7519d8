#include "app/panels/overlays.hpp"

#include <numbers>

#include "app/view/palette.hpp"
#include "engine/robot/summary.hpp"
#include "kernels/dynamics/model.hpp"

namespace kinescope {
namespace {

constexpr double full_turn = 2 * std::numbers::pi;

/// Draws lines of the world, in front of everything.
class Pen {
 public:
  explicit Pen(const Projection& projection) : projection_(projection) {}

  /// `at` takes a share of the way along it.
  void curve(int pieces, const std::function<glm::dvec3(double)>& at, ImVec4 ink, float width,
             bool has_head = false) const {
    std::vector<ImVec2> points;
    for (int i = 0; i <= pieces; ++i) {
      const std::optional<glm::vec2> point = on_screen(at(1.0 * i / pieces));
      if (!point) return;
      points.emplace_back(point->x, point->y);
    }
    list_.AddPolyline(points.data(), points.size(), ImGui::GetColorU32(ink), 0, ui::em(width));
    const glm::vec2 tip(points.back().x, points.back().y);
    const glm::vec2 last = tip - glm::vec2(points[pieces - 1].x, points[pieces - 1].y);
    if (!has_head || glm::length(last) < 1e-3F) return;
    const glm::vec2 along = glm::normalize(last) * ui::em(0.3F);
    const auto corner = [&](float ahead, float aside) {
      return ImVec2(tip.x + ahead * along.x - aside * along.y,
                    tip.y + ahead * along.y + aside * along.x);
    };
    list_.AddTriangleFilled(corner(1.2F, 0), corner(-0.6F, 0.9F), corner(-0.6F, -0.9F),
                            ImGui::GetColorU32(ink));
  }

  void line(const glm::dvec3& from, const glm::dvec3& to, ImVec4 ink, float width,
            bool has_head = false) const {
    curve(1, [&](double share) { return glm::mix(from, to, share); }, ink, width, has_head);
  }

  void dot(const glm::dvec3& at, float radius, ImVec4 ink) const {
    const std::optional<glm::vec2> point = on_screen(at);
    if (!point) return;
    list_.AddCircleFilled({point->x, point->y}, ui::em(radius + 0.08F), IM_COL32(0, 0, 0, 160));
    list_.AddCircleFilled({point->x, point->y}, ui::em(radius), ImGui::GetColorU32(ink));
  }

  /// As its three principal sections.
  void ellipsoid(const glm::dvec3& centre, const glm::dmat3& axes, ImVec4 ink) const {
    for (int k = 0; k < 3; ++k) {
      curve(
          32,
          [&](double share) {
            return centre + axes[k] * std::cos(full_turn * share) +
                   axes[(k + 1) % 3] * std::sin(full_turn * share);
          },
          ink, 0.09F);
    }
  }

 private:
  std::optional<glm::vec2> on_screen(const glm::dvec3& point) const {
    const glm::vec4 clip = projection_.view_projection * glm::vec4(point, 1);
    if (!(clip.w > 1e-4F)) return std::nullopt;
    return glm::mix(projection_.view.low, projection_.view.high,
                    glm::vec2(clip.x, -clip.y) / (2 * clip.w) + 0.5F);
  }

  const Projection& projection_;
  ImDrawList& list_ = *ImGui::GetWindowDrawList();
};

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
    const double angle = 0.9 * full_turn * share * along;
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
    const double limit = workspace.robot->limits[link.joint.v_index].effort;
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
