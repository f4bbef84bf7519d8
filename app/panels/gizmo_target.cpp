#include "app/panels/gizmo_target.hpp"

#include "app/workbench/scene_editor.hpp"
#include "app/workbench/sensor_editor.hpp"
#include "engine/scene/editing.hpp"

namespace kinescope {

namespace {

/// In its own frame. A mesh's or a cloud's origin may lie far from it.
glm::dvec3 middle_of(const SceneObject& object) {
  const auto [low, high] = bounds_of(object, {});
  return (low + high) / 2.0;
}

Gizmo::Target object_target(const SceneEditor& editor) {
  SceneObject& object = *editor.selected();
  const Placement middle{.translation = middle_of(object)};
  Gizmo::Target target{editor.placement() * middle,
                       [=](const Placement& to) { editor.place(to * inverse(middle)); }, true};
  if (has_plane(object)) return target;
  target.stretch = [&object, middle](int axis, double factor) {
    stretch(object, axis, factor);
    object.placement =
        object.placement * Placement{.translation = middle.translation - middle_of(object)};
  };
  return target;
}

}  // namespace

std::optional<Gizmo::Target> gizmo_target(Workbench& bench, Designer& designer) {
  if (bench.simulator.is_shown) return std::nullopt;
  if (const SceneEditor editor(bench); editor.selected() != nullptr)
    return editor.is_handed_over() ? std::nullopt : std::optional(object_target(editor));
  if (const SensorEditor editor(bench);
      bench.topic == Topic::sensors && editor.selected() != nullptr)
    return Gizmo::Target{editor.placement(), [=](const Placement& to) { editor.place(to); }, true};
  if (bench.topic == Topic::field) {
    glm::dvec3& goal = bench.workspace.field.goal;
    return Gizmo::Target{{.translation = goal},
                         [&goal](const Placement& to) { goal = to.translation; }};
  }
  const bool is_planning = bench.topic == Topic::planning;
  if (auto& goal = bench.workspace.planning.pose_goal;
      is_planning && goal && designer.selected() > 0) {
    const auto place = [&goal, &designer](const Placement& to) {
      goal->target = to;
      designer.select(designer.goal());
    };
    return Gizmo::Target{goal->target, place, !goal->position_only};
  }
  const bool is_wanted = is_planning || (designer.is_active() && designer.has_gizmo);
  if (!is_wanted || designer.tool_freedoms() == 0) return std::nullopt;
  return Gizmo::Target{
      designer.tool_poses()[designer.selected()],
      [&designer](const Placement& to) { designer.reach_for(to, Designer::Posture::kept); },
      designer.tool_freedoms() >= 6};
}

}  // namespace kinescope
