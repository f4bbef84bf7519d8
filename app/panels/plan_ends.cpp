#include "app/panels/plan_panel.hpp"
#include "app/panels/trajectory_panel.hpp"
#include "app/panels/units.hpp"
#include "app/ui/widgets.hpp"
#include "app/workbench/navigator.hpp"

namespace kinescope {
namespace {

enum class GoalKind { joints, pose, position };

/// The goal stays where it is shown.
void change_goal_kind(Workbench& bench, Tools& tools, GoalKind kind) {
  Workspace& workspace = bench.workspace;
  std::optional<PoseGoal>& goal = workspace.planning.pose_goal;
  if (kind == GoalKind::joints) {
    if (goal && tools.navigator->is_valid())
      workspace.move.goal = tools.navigator->attempt()->plan.move->goal;
    return goal.reset();
  }
  if (!goal) goal = {workspace.setup.tool, tools.designer.tool_poses().back()};
  goal->position_only = kind == GoalKind::position;
}

void draw_goal_kind(Workbench& bench, Tools& tools) {
  const std::optional<PoseGoal>& goal = bench.workspace.planning.pose_goal;
  const Tree& tree = bench.robot().tree;
  const std::string& link = tree.links[goal ? goal->link : bench.workspace.setup.tool].name;
  GoalKind kind = !goal                 ? GoalKind::joints
                  : goal->position_only ? GoalKind::position
                                        : GoalKind::pose;
  const auto text_of = [&](GoalKind one) {
    return one == GoalKind::joints ? "Joint positions"
                                   : (one == GoalKind::pose ? "Pose of " : "Position of ") + link;
  };
  if (ui::pick("Goal is", kind, std::array{GoalKind::joints, GoalKind::pose, GoalKind::position},
               text_of))
    change_goal_kind(bench, tools, kind);
  ui::tooltip("For a pose or a position, the planner chooses among the postures that reach it.");
}

void draw_target(const Workbench& bench, PoseGoal& goal) {
  ui::vector("Position", goal.target.translation, 1, position_format(bench, true));
  ui::tooltip("x, y and z in the world.");
  if (goal.position_only) return;
  glm::dvec3 angles = glm::eulerAngles(glm::quat_cast(goal.target.rotation));
  if (ui::vector("Rotation", angles, shown_unit(bench, Quantity::position, false).scale,
                 position_format(bench, false)))
    goal.target.rotation = rotation_from_rpy(angles);
  ui::tooltip("Roll, pitch and yaw in the world.");
}

}  // namespace

void draw_plan_ends(Workbench& bench, Tools& tools) {
  draw_goal_kind(bench, tools);
  if (auto& goal = bench.workspace.planning.pose_goal) draw_target(bench, *goal);
  // With room for a few, however much is above them.
  ImGui::BeginChild("ends", {0, std::max(ImGui::GetContentRegionAvail().y, ui::em(7))});
  draw_joint_sliders(bench, tools.designer);
  ImGui::EndChild();
}

}  // namespace kinescope
