#include "app/panels/menu_bar.hpp"

#include <imgui_internal.h>

#include "app/panels/help.hpp"
#include "app/panels/plan_panel.hpp"
#include "app/panels/units.hpp"
#include "app/ui/widgets.hpp"
#include "app/ui/zoom.hpp"
#include "app/workbench/reloader.hpp"
#include "app/workbench/request_opening.hpp"
#include "engine/control/control_demos.hpp"
#include "engine/robot/gallery.hpp"

namespace kinescope {
namespace {

bool pressed(ImGuiKey key, ImGuiKeyChord also = 0) {
  return ui::key_pressed(key, ImGuiMod_Ctrl | also);
}

void draw_gallery(Workbench& bench) {
  std::string_view category;
  for (const GalleryEntry& first : gallery()) {
    if (std::exchange(category, first.category) == first.category) continue;
    if (!ui::begin_menu(first.category.c_str())) continue;
    for (const GalleryEntry& entry : gallery()) {
      if (entry.category == category && ui::menu_item(entry.name.c_str())) bench.open(entry.name);
    }
    ImGui::EndMenu();
  }
}

void draw_demos(Workbench& bench) {
  const auto offer = [&](const std::string& title, const Demo& demo) {
    if (ui::menu_item(title.c_str(), demo.summary)) bench.open_demo(demo);
  };
  ui::heading("Planning");
  for (const PlannerKind planner : planner_kinds)
    offer(title_of(planner), find_demo(to_string(planner)));
  ui::heading("Simulation");
  for (const Demo& demo : demos()) offer(capitalised(demo.name), demo);
  ui::heading("Optimal control");
  for (const Demo& demo : control_demos()) offer(capitalised(demo.name), demo);
}

}  // namespace

void MenuBar::draw_file_menu(Workbench& bench, ExportDialog& exporter, Reloader& reloader) {
  if (ui::menu_item("Open…", "Ctrl+O")) robot_dialog_.show();
  ui::tooltip("A URDF, a xacro or a workspace. You can also drop one on the window.");
  if (ui::begin_menu("Open recent", !bench.recent.entries().empty())) {
    for (const std::string& entry : bench.recent.entries()) {
      if (ui::selectable(entry)) bench.open(entry);
    }
    ImGui::EndMenu();
  }
  if (ui::menu_item("Reload the robot", "Ctrl+R")) reloader.reload();
  ui::tooltip("Read its files again, and keep the rest of the workspace.");
  if (ui::menu_item("Recover unsaved work…")) {
    bench.document.find_abandoned();
    if (bench.document.abandoned.empty()) bench.messages.tell("No window has left unsaved work.");
  }
  ui::tooltip("From a window that crashed or was killed.");
  ImGui::Separator();
  if (ui::menu_item("Save workspace", "Ctrl+S")) saver_.save(bench);
  ui::tooltip("The setup, the move, the scene, the sensors and the view, in one file.");
  if (ui::menu_item("Save workspace as…", "Ctrl+Shift+S")) saver_.save_as(bench);
  ImGui::Separator();
  if (ui::menu_item("Open a scene…")) scene_dialogs.open.show();
  ui::tooltip("A MoveIt planning scene, which replaces this one.");
  if (ui::menu_item("Import a mesh or a cloud…")) scene_dialogs.import.show();
  ui::tooltip("Add it to the scene as an obstacle.");
  if (ui::menu_item("Save the scene…", nullptr, bench.workspace.scene != Scene{}))
    scene_dialogs.save.show("scene.yaml");
  ui::tooltip("As a MoveIt planning scene.");
  ImGui::Separator();
  if (ui::menu_item("Open a planning request…")) request_dialog.show();
  ui::tooltip("Takes the group, start and goal from a MoveIt file.");
  if (ui::menu_item("Load limits…")) limits_dialog_.show();
  ui::tooltip("A MoveIt joint_limits.yaml, for the limits that a URDF lacks.");
  if (ui::menu_item("Import a log…")) log_dialog_.show();
  ui::tooltip("Replay recorded joint positions in place of the move.");
  if (ui::menu_item("Close the log", nullptr, bench.workspace.log != nullptr))
    bench.workspace.log.reset();
  ui::tooltip("Go back to the move.");
  ImGui::Separator();
  if (ui::menu_item(bench.simulator.is_shown ? "Export rollouts…" : "Export trajectory…", "Ctrl+E"))
    exporter.show(bench);
  ui::tooltip(bench.simulator.is_shown ? "The simulation, as NumPy arrays or CSV."
                                       : "For ROS 2, as a table or arrays, or as a film.");
  if (ui::menu_item(exporter.recorder.is_recording() ? "Stop recording" : "Record the window…",
                    "F9"))
    exporter.recorder.toggle();
  ui::tooltip("A video of all that the window shows, with the mouse.");
  ImGui::Separator();
  if (ui::menu_item("Quit", "Ctrl+Q")) bench.quit();
}

void MenuBar::draw(Workbench& bench, Viewport& viewport, ExportDialog& exporter,
                   Reloader& reloader) {
  bool wants_help = ui::key_pressed(ImGuiKey_F1);
  if (ImGui::BeginMenuBar()) {
    if (ui::begin_menu("File")) {
      draw_file_menu(bench, exporter, reloader);
      ImGui::EndMenu();
    }
    if (ui::begin_menu("Edit")) {
      if (ui::menu_item("Undo", "Ctrl+Z", bench.history().can_undo())) bench.undo();
      if (ui::menu_item("Redo", "Ctrl+Shift+Z", bench.history().can_redo())) bench.redo();
      ImGui::EndMenu();
    }
    if (ui::begin_menu("View")) {
      if (ui::menu_item("Frame", "F")) bench.wants_framing = true;
      ui::tooltip("Move the camera to show the whole motion.");
      if (ui::menu_item("Present", "F5")) bench.is_presenting = true;
      ui::tooltip("Hide the panels. Escape brings them back.");
      ImGui::Separator();
      ui::menu_toggle("Ghosts", viewport.layers().ghosts);
      ui::tooltip("The robot at the start, the goal and the selected waypoint.");
      ui::menu_toggle("Trail", viewport.layers().trail);
      ui::tooltip("The path of the tool.");
      ui::menu_toggle("Grid", viewport.layers().grid);
      ui::menu_toggle("Shadows", viewport.layers().shadows);
      ImGui::Separator();
      ui::menu_toggle("Angles in degrees", bench.degrees);
      ui::tooltip("Only in the window. Files are always in radians.");
      ImGui::Separator();
      if (ui::menu_item("Larger text", "Ctrl+Plus")) ui::step_zoom(zoom, 1);
      if (ui::menu_item("Smaller text", "Ctrl+Minus")) ui::step_zoom(zoom, -1);
      if (ui::menu_item("Usual text", "Ctrl+0", zoom != 1)) zoom = 1;
      ImGui::EndMenu();
    }
    if (ui::begin_menu("Gallery")) {
      draw_gallery(bench);
      ImGui::EndMenu();
    }
    if (ui::begin_menu("Demos")) {
      draw_demos(bench);
      ImGui::EndMenu();
    }
    if (ui::begin_menu("Help")) {
      wants_help |= ui::menu_item("Mouse, keys and colours", "F1");
      ImGui::EndMenu();
    }
    ImGui::EndMenuBar();
  }

  if (ui::key_pressed(ImGuiKey_F5)) bench.is_presenting = !bench.is_presenting;
  if (ui::key_pressed(ImGuiKey_Escape)) bench.is_presenting = false;
  if (ImGui::IsKeyPressed(ImGuiKey_Escape)) ImGui::ClosePopupsExceptModals();
  if (pressed(ImGuiKey_O)) robot_dialog_.show();
  if (pressed(ImGuiKey_R)) reloader.reload();
  if (pressed(ImGuiKey_S)) saver_.save(bench);
  if (pressed(ImGuiKey_S, ImGuiMod_Shift)) saver_.save_as(bench);
  if (pressed(ImGuiKey_E)) exporter.show(bench);
  if (pressed(ImGuiKey_Q)) bench.quit();
  if (pressed(ImGuiKey_Z)) bench.undo();
  if (pressed(ImGuiKey_Z, ImGuiMod_Shift) || pressed(ImGuiKey_Y)) bench.redo();
  // On many keyboards, plus is the equals key with Shift.
  if (pressed(ImGuiKey_Equal) || pressed(ImGuiKey_Equal, ImGuiMod_Shift) ||
      pressed(ImGuiKey_KeypadAdd))
    ui::step_zoom(zoom, 1);
  if (pressed(ImGuiKey_Minus) || pressed(ImGuiKey_KeypadSubtract)) ui::step_zoom(zoom, -1);
  if (pressed(ImGuiKey_0)) zoom = 1;

  draw_help(wants_help);
  if (const auto path = robot_dialog_.draw()) bench.open(*path);
  if (const auto path = limits_dialog_.draw()) bench.open(*path, FileKind::limits);
  if (const auto path = log_dialog_.draw()) bench.open(*path, FileKind::log);
  if (const auto path = request_dialog.draw()) open_request(bench, *path);
  scene_dialogs.draw(bench);
  saver_.draw(bench);
}

}  // namespace kinescope
