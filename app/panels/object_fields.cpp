#include "app/panels/placing_fields.hpp"
#include "app/panels/scene_panel.hpp"
#include "app/ui/formats.hpp"
#include "app/ui/widgets.hpp"
#include "engine/scene/editing.hpp"
#include "kernels/collision/mesh.hpp"

namespace kinescope {
namespace {

constexpr float object_label_ems = 5;

void draw_name(const SceneEditor& editor) {
  SceneObject& object = *editor.selected();
  ui::label("Name", ui::em(object_label_ems));
  ImGui::ColorEdit4("##colour", &object.colour.r,
                    ImGuiColorEditFlags_NoInputs | ImGuiColorEditFlags_AlphaBar |
                        ImGuiColorEditFlags_AlphaPreviewHalf | ImGuiColorEditFlags_NoOptions);
  ui::mark("Colour");
  ui::tooltip("Its colour and opacity.");
  ImGui::SameLine(0, ImGui::GetStyle().ItemInnerSpacing.x);
  if (const auto name = draw_name_field(object.name)) editor.rename(*name);
}

void draw_holder(const Workbench& bench, const SceneEditor& editor) {
  if (std::optional<int> link = editor.selected()->holder;
      draw_link_choice(bench, "Held by", "Nothing", link))
    editor.attach(link);
  ui::tooltip(
      "A link that carries it from the start, just as it is shown now. To grasp it on the way, "
      "select a waypoint in the Trajectory tab.");
}

bool draw_length(const char* name, double& value, double least = least_solid_size) {
  ui::label(name, ui::em(object_label_ems));
  return ui::number(name, value, {least, most_solid_size}, 0.002F, "%.3f m");
}

void draw_size(Solid& solid) {
  if (solid.form == Form::plane) return;
  if (solid.form == Form::box) {
    if (ui::vector("Size", solid.size, 1, "%.3f m"))
      solid.size = glm::clamp(solid.size, least_solid_size, most_solid_size);
    ui::tooltip("Its whole sides, along its own x, y and z.");
    return;
  }
  if (!solid.mesh) {
    draw_length("Radius", solid.radius);
    if (solid.form == Form::sphere) return;
    draw_length("Length", solid.length);
    ui::tooltip("Along its own z.");
    return;
  }
  ui::label("Scale", ui::em(object_label_ems));
  ui::number("Scale", solid.scale, {1e-6, 1e6}, 0.005 * solid.scale, "%.6g×");
  ui::tooltip("Of the file's numbers. Use 0.001 for one in millimetres.");
  if (solid.form == Form::cloud) {
    draw_length("Radius", solid.radius, 0);
    ui::tooltip("Of each point.");
    return ui::fact("Points", ui::count_text(solid.mesh->vertices().size()),
                    ui::em(object_label_ems));
  }
  ui::fact("Triangles",
           formatted("{}, {}", ui::count_text(solid.mesh->triangles().size()),
                     solid.mesh->is_closed() ? "solid inside" : "an open surface"),
           ui::em(object_label_ems));
}

/// Of an object of several shapes.
void draw_span(SceneObject& object) {
  const auto [low, high] = bounds_of(object, {});
  const double span = std::max({high.x - low.x, high.y - low.y, high.z - low.z});
  if (span == 0) return;
  if (double wanted = span; draw_length("Size", wanted)) stretch(object, 0, wanted / span);
  ui::tooltip("Its longest side. Its shapes keep their proportions.");
}

}  // namespace

void draw_object_fields(Workbench& bench) {
  const SceneEditor editor(bench);
  draw_name(editor);
  if (!has_plane(*editor.selected())) draw_holder(bench, editor);
  SceneObject& object = *editor.selected();
  draw_placement(bench, object.placement);
  object.solids.size() == 1 ? draw_size(object.solids.front()) : draw_span(object);
  if (object.holder) ui::note("Its position and rotation are in the link's frame.");
  if (!editor.is_handed_over())
    return ui::note("In the view, arrows move it, rings turn it, and squares resize it.");
  ui::note("The move has grasped or released it by now. These settings are for the start.");
  if (ui::button("Go to the start")) bench.playback.seek(0);
}

}  // namespace kinescope
