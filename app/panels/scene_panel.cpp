#include "app/panels/scene_panel.hpp"

#include "app/panels/units.hpp"
#include "app/ui/widgets.hpp"

namespace kinescope {
namespace {

void draw_files(Workbench& bench, SceneDialogs& dialogs) {
  const Scene& scene = bench.workspace.scene;
  ui::ButtonRow row(3);
  if (row.button("Open…##scene", true, "Replace the scene with a ready one, or a MoveIt file."))
    ImGui::OpenPopup("scenes");
  if (row.button("Save…##scene", scene != Scene{}, "As a MoveIt planning scene."))
    dialogs.save.show("scene.yaml");
  if (row.button("Clear", scene != Scene{}, "Remove every object.")) SceneEditor(bench).replace({});
  if (!ImGui::BeginPopup("scenes")) return;
  for (const std::string& name : shipped_scenes()) {
    if (ui::menu_item(capitalised(name).c_str())) bench.open(name, FileKind::scene);
  }
  ImGui::Separator();
  if (ui::menu_item("A MoveIt file…")) dialogs.open.show();
  ImGui::EndPopup();
}

void draw_adders(Workbench& bench, SceneDialogs& dialogs) {
  ui::ButtonRow row(3);
  for (const Form form : {Form::box, Form::sphere, Form::capsule, Form::cylinder, Form::plane}) {
    if (row.button(capitalised(to_string(form)).c_str(), true,
                   form == Form::plane ? "All that lies behind it is solid." : ""))
      SceneEditor(bench).add(form);
  }
  if (row.button("Import…", true, "A mesh or a point cloud, from a file.")) dialogs.import.show();
}

std::string summary_of(const SceneObject& object, const Tree& tree) {
  if (object.holder) return "on " + tree.links[*object.holder].name;
  if (object.solids.size() > 1) return formatted("{} shapes", object.solids.size());
  const std::string form(to_string(object.solids[0].form));
  return object.name.starts_with(form) ? "" : form;
}

void draw_list(Workbench& bench) {
  const std::vector<SceneObject>& objects = bench.workspace.scene.objects;
  const SceneObject* selected = SceneEditor(bench).selected();
  const auto place =
      selected != nullptr ? std::optional<int>(selected - objects.data()) : std::nullopt;
  // It leaves room for the selected object's settings.
  ui::list("objects", objects.size(), place, place ? 15 : 4, [&](int i) {
    const SceneObject& object = objects[i];
    ui::swatch(ui::colour({glm::vec3(object.colour), 1}));
    if (ui::selectable(object.name, &object == selected)) SceneEditor(bench).select(object.name);
    ImGui::SameLine();
    ui::dim_text(summary_of(object, bench.robot().tree));
  });
}

}  // namespace

void draw_scene_panel(Workbench& bench, SceneDialogs& dialogs) {
  draw_files(bench, dialogs);
  ui::heading("Add");
  draw_adders(bench, dialogs);
  ui::heading("Objects");
  if (bench.workspace.scene.objects.empty())
    return ui::note("There are none yet. Add a shape, open a scene, or drop a file on the window.");
  draw_list(bench);

  const SceneEditor editor(bench);
  ui::ButtonRow row(2);
  if (row.button("Duplicate", editor.selected() != nullptr, "Copy the selected object."))
    editor.duplicate();
  if (row.button("Delete", editor.selected() != nullptr, "Delete the selected object (Delete)."))
    editor.remove();
  ImGui::Separator();
  if (editor.selected() == nullptr) return ui::note("Click an object, here or in the view.");
  draw_object_fields(bench);
}

}  // namespace kinescope
