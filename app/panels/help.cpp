#include "app/panels/help.hpp"

#include <map>

#include "app/ui/modal.hpp"
#include "app/ui/widgets.hpp"
#include "app/view/palette.hpp"

namespace kinescope {
namespace {

void draw_inputs(const char* title, float input_ems,
                 std::initializer_list<std::pair<const char*, const char*>> inputs) {
  ui::heading(title);
  const float left = ImGui::GetCursorPosX();
  for (const auto& [input, effect] : inputs) {
    ui::text(input);
    ImGui::SameLine();
    ImGui::SetCursorPosX(left + ui::em(input_ems));
    ui::note(effect);
  }
}

void draw_mouse() {
  draw_inputs("In the 3D view", 8.2F,
              {{"Drag", "Orbit"},
               {"Right-drag", "Pan. So does Shift-drag"},
               {"Wheel", "Zoom"},
               {"Click", "Select a link, an object, a pose or a sensor"},
               {"Double-click", "Frame the selection"},
               {"Drag an arrow", "Move the tool or the selection"},
               {"Drag a ring", "Turn it"},
               {"Drag a square", "Resize the selected object"},
               {"Drag a link", "Pull a simulated robot"}});
  draw_inputs(
      "Elsewhere", 8.2F,
      {{"Rest the pointer", "See what a control does"},
       {"Drag a number", "Change it"},
       {"Ctrl-click it", "Type it"},
       {"Wheel, drag", "Zoom and pan a plot or a preview"},
       {"Drag a gap", "Resize the panels"},
       {"Drop files",
        "Open a workspace, robot, SRDF, limits file, scene, request, mesh, cloud, image or log"}});
}

void draw_keys() {
  draw_inputs("Keys", 7.2F,
              {{"Space", "Play or pause"},
               {"Left, Right", "Step one sample"},
               {"Home, End", "Go to the start or the end"},
               {"F", "Frame the selection, or the move"},
               {"Delete", "Delete an object, sensor or pose"},
               {"Esc", "Close, deselect, or stop presenting"},
               {"F5", "Present, with no panels"},
               {"F9", "Record the window, or stop"},
               {"F1", "Show or hide this help"},
               {"Ctrl+O", "Open a workspace or a robot"},
               {"Ctrl+R", "Read the robot's files again"},
               {"Ctrl+S", "Save the workspace"},
               {"Ctrl+Shift+S", "Save it under another name"},
               {"Ctrl+E", "Export"},
               {"Ctrl+Z", "Undo"},
               {"Ctrl+Shift+Z", "Redo. So does Ctrl+Y"},
               {"Ctrl+Plus", "Larger text and controls"},
               {"Ctrl+Minus", "Smaller. Ctrl+0 resets them"},
               {"Ctrl+Q", "Quit"}});
}

void draw_advice() {
  ui::heading("Where to begin");
  for (const char* advice :
       {"File > Open, or the Gallery, loads a robot.",
        "Drag the arrows at its tool to set a goal, and press Space.",
        "The tabs on the left choose the work. Those below show its results.",
        "Demos has a ready workspace for each planner, and for simulation and control."})
    ui::note(advice);
}

void draw_colours() {
  ui::heading("Colours");
  for (const auto& [colour, meaning] :
       {std::pair{palette::accent, "The move, and the selection"},
        {palette::start, "The start, and what went well"},
        {palette::waypoint, "A waypoint"},
        {palette::goal, "The goal, an edit or a caution"},
        {palette::alarm, "A collision, a broken limit or an error"}}) {
    ui::swatch(ui::colour(colour));
    ui::note(meaning);
  }
}

}  // namespace

void draw_help(bool is_asked_for) {
  constexpr const char* title = "Mouse, keys and colours";
  if (is_asked_for) ImGui::OpenPopup(title);
  if (!ui::begin_modal(title, 73)) return;
  ImGui::PushStyleVarX(ImGuiStyleVar_CellPadding, ui::em(0.9F));
  if (ImGui::BeginTable("help", 3)) {
    for (const float weight : {0.95F, 1.25F, 1.15F})
      ImGui::TableSetupColumn("", ImGuiTableColumnFlags_WidthStretch, weight);
    ImGui::TableNextColumn();
    draw_advice();
    draw_colours();
    for (const auto draw : {draw_mouse, draw_keys}) {
      ImGui::TableNextColumn();
      draw();
    }
    ImGui::EndTable();
    ui::mark("Help overlay");
  }
  ImGui::PopStyleVar();
  if (ui::dismiss_button("Close") || (!is_asked_for && ImGui::IsKeyPressed(ImGuiKey_F1, false)))
    ImGui::CloseCurrentPopup();
  ImGui::EndPopup();
}

std::string_view help_for_tab(std::string_view name) {
  static const std::map<std::string_view, std::string_view> helps{
      {"Trajectory", "Build a move through waypoints, time it and export it."},
      {"Dynamics", "Simulate one robot, or thousands."},
      {"Collision", "Clearances, spheres, pairs and configuration space."},
      {"Field", "The potential field around the goal and the obstacles."},
      {"Scene", "Obstacles and held objects."},
      {"Sensors", "Cameras, lidars and their chains of stages."},
      {"Plan", "Find a free path from the start to the goal."},
      {"Control", "Find the motion of least cost, by iLQR or DDP."},
      {"Smooth", "Smooth the move or the log, clear of the scene."},
      {"Identify", "Find inertias, friction or a payload from a log."},
      {"Robot", "The link tree, and the selected link's facts."},
      {"Setup", "The tool, the payload, the mounting and the rotors."},
      {"Plots", "The curves that go with the tab on the left."},
      {"Loads", "Which joint saturates first, and what its torque is made of."},
      {"Preview", "What the selected sensor sees."},
      {"Compare", "The move, timed by each method."},
      {"Race", "Planners compared on one problem, over many seeds."},
      {"Limits", "Every joint's limits, to edit."},
      {"Problems", "What is wrong with the robot's files."},
      {"Matrices", "The matrices of the dynamics, or any robot kernel's results, at the playhead."},
      {"Kernels", "Time one launch configuration of any kernel."},
      {"Tuner", "Find a kernel's fastest launch configuration, see why it wins, and keep it."},
      {"Profiler", "A timeline of the work on the CPU, the GPU and OpenGL."},
      {"GPU", "The device in use, its state and its measured ceilings."}};
  const auto found = helps.find(name);
  return found != helps.end() ? found->second : "";
}

}  // namespace kinescope
