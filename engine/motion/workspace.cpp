#include "engine/motion/workspace.hpp"

#include <glm/geometric.hpp>
#include <glm/matrix.hpp>

#include <algorithm>
#include <array>

#include "engine/motion/workspace_edits.hpp"
#include "engine/robot/coordinates.hpp"
#include "engine/robot/inertia_check.hpp"
#include "engine/robot/tool.hpp"
#include "kernels/runtime/error.hpp"

namespace kinescope {
namespace {

/// With a point mass added, by the parallel axis theorem.
Inertial loaded(const Inertial& link, double payload, const glm::dvec3& centre) {
  if (payload == 0) return link;
  const double mass = link.mass + payload;
  const glm::dvec3 gap = link.centre - centre;
  const glm::dmat3 spread = glm::dmat3(glm::dot(gap, gap)) - glm::outerProduct(gap, gap);
  return {mass, centre + gap * (link.mass / mass),
          link.inertia + spread * (link.mass * payload / mass)};
}

}  // namespace

Workspace::Workspace(Robot loaded)
    : robot(std::make_shared<Robot>(std::move(loaded))),
      setup{.tool = robot->tool},
      move{robot->home, robot->home} {}

Tree Workspace::tree() const {
  Tree tree = robot->tree;
  tree.gravity = setup.gravity;
  tree.links.front().origin = {rotation_from_rpy(setup.base_rpy), setup.base_position};
  for (const auto& [link, inertial] : setup.link_inertials) tree.links[link].inertial = inertial;
  for (const auto& [link, losses] : setup.joint_losses) {
    tree.links[link].joint.damping = losses.damping;
    tree.links[link].joint.friction = losses.friction;
  }
  for (const auto& [link, mass] : setup.link_masses) {
    Inertial& inertial = tree.links[link].inertial;
    if (inertial.mass > 0) inertial.inertia *= mass / inertial.mass;
    inertial.mass = mass;
  }
  Inertial& tool = tree.links[setup.tool].inertial;
  tool = loaded(tool, setup.payload, setup.payload_centre);
  for (const auto& [link, inertia] : setup.rotor_inertias)
    tree.links[link].joint.rotor_inertia = inertia;
  return tree;
}

std::vector<Limits> Workspace::limits() const {
  std::vector<Limits> all = robot->limits;
  for (const auto& [place, value] : setup.limits)
    all[place.first].*limit_kinds[place.second].member = value;
  return all;
}

std::vector<int> Workspace::moving_joints() const { return joints_of(*robot, move.group); }

void Workspace::choose_group(std::optional<int> group) {
  if (setup.tool == likely_tool(*robot, move.group)) setup.tool = likely_tool(*robot, group);
  move.group = group;
}

const Inertial& inertial_of(const Workspace& workspace, int link) {
  const auto found = workspace.setup.link_inertials.find(link);
  return found != workspace.setup.link_inertials.end() ? found->second
                                                       : workspace.robot->tree.links[link].inertial;
}

void set_link_inertials(Workspace& workspace, std::map<int, Inertial> inertials) {
  workspace.setup.link_inertials = std::move(inertials);
  Robot checked{.tree = workspace.robot->tree};
  for (const auto& [link, inertial] : workspace.setup.link_inertials)
    checked.tree.links[link].inertial = inertial;
  check_inertias(checked);
  if (checked.has_inertia == workspace.robot->has_inertia) return;
  auto robot = std::make_shared<Robot>(*workspace.robot);
  robot->has_inertia = checked.has_inertia;
  workspace.robot = std::move(robot);
}

Workspace demo_workspace(const LoadOptions& options) {
  Workspace workspace(load_robot("panda", options));
  // A freed base comes first, and stays where it is.
  const auto set_arm = [](std::vector<double>& q, const std::array<double, 8>& arm) {
    std::ranges::copy_backward(arm, q.end());
  };
  set_arm(workspace.move.start, {-1.05, 0.35, -0.1, -2.05, 0.05, 2.4, -0.3, 0.005});
  set_arm(workspace.move.goal, {0.95, -0.15, 0.3, -1.45, -0.1, 2.2, 1.5, 0.04});
  return workspace;
}

void check_sample_count(size_t samples) {
  if (samples < 2 || samples > most_samples) {
    throw Error("A trajectory has from 2 to {} samples, not {}. Set --samples.", most_samples,
                samples);
  }
}

}  // namespace kinescope
