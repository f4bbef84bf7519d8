#include "app/panels/gizmo_target.hpp"

#include "app/workbench/scene_editor.hpp"
#include "engine/scene/editing.hpp"

namespace kinescope {

std::optional<Gizmo::Target> gizmo_target(Workbench& bench, Designer& designer) {
  if (bench.simulator.is_shown) return std::nullopt;
  if (const SceneEditor editor(bench); editor.selected() != nullptr) {
    if (editor.is_handed_over()) return std::nullopt;
    Gizmo::Target target{editor.placement(), std::bind_front(&SceneEditor::place, editor), true};
    if (!has_plane(*editor.selected()))
      target.stretch = [editor](int axis, double by) { stretch(*editor.selected(), axis, by); };
    return target;
  }
  if (bench.topic == Topic::field) {
    glm::dvec3& goal = bench.workspace.field.goal;
    return Gizmo::Target{{.translation = goal},
                         [&goal](const Placement& to) { goal = to.translation; }};
  }
  if (!designer.is_active() || !designer.has_gizmo || designer.tool_freedoms() == 0)
    return std::nullopt;
  return Gizmo::Target{
      designer.tool_poses()[designer.selected()],
      [&designer](const Placement& to) { designer.reach_for(to, Designer::Posture::kept); },
      designer.tool_freedoms() >= 6};
}

}  // namespace kinescope
