#include "app/panels/setup_panel.hpp"

#include "app/panels/identification_panel.hpp"
#include "app/panels/units.hpp"
#include "app/ui/widgets.hpp"
#include "engine/motion/tool_setup.hpp"
#include "engine/robot/tool.hpp"

namespace kinescope {
namespace {

void draw_rotors(Workbench& bench) {
  if (!ImGui::BeginTable("rotors", 2, ImGuiTableFlags_SizingStretchSame)) return;
  const auto& links = bench.robot().tree.links;
  std::map<int, double>& rotors = bench.workspace.setup.rotor_inertias;
  for (int link = 0; link < std::ssize(links); ++link) {
    const Joint& joint = links[link].joint;
    if (joint.velocity_count() != 1) continue;
    ImGui::TableNextColumn();
    ImGui::AlignTextToFramePadding();
    ui::fitted_text(joint.name);
    ImGui::TableNextColumn();
    ImGui::SetNextItemWidth(-FLT_MIN);
    double inertia = rotors.contains(link) ? rotors[link] : joint.rotor_inertia;
    if (ui::number("Rotor " + joint.name, inertia, {0, largest_setting}, 0.002F,
                   joint.is_hinge() ? "%.4f kg·m²" : "%.4f kg")) {
      rotors[link] = inertia;
    }
    ui::tooltip(
        "The motor's inertia as the joint feels it: its own, times the gear ratio squared.");
  }
  ImGui::EndTable();
}

bool draw_vector(const char* name, glm::dvec3& values, const char* format, double step,
                 std::string_view help, double scale = 1) {
  const bool is_edited = ui::vector(name, values, scale, format, step);
  ui::tooltip(help);
  return is_edited;
}

bool draw_angles(const Workbench& bench, const char* name, glm::dvec3& rpy, std::string_view help) {
  return draw_vector(name, rpy, position_format(bench, false), 0.005, help,
                     shown_unit(bench, Quantity::position, false).scale);
}

/// True if the user asks to see what they do to the joints.
bool draw_loads(Setup& setup) {
  ui::label("Payload", ui::em(5));
  ui::number("Payload", setup.payload, {0, largest_setting}, 0.02F, "%.3f kg");
  ui::tooltip("A point mass that the tool carries.");
  draw_vector("Centre", setup.payload_centre, "%.3f m", 0.001,
              "Where the payload is, in the tool's frame.");
  draw_vector("Force", setup.wrench.force, "%.1f N", 0.25,
              "What the surroundings exert on the tool throughout, in world axes. A tool that "
              "presses down is pushed up.");
  draw_vector("Moment", setup.wrench.moment, "%.2f N·m", 0.025,
              "What they exert about the tool's origin, in world axes.");
  const bool is_pressed = ui::button("Which joint saturates first?", true, -FLT_MIN);
  ui::tooltip(
      "Opens the Loads tab, which splits each joint's torque along the move into its causes.");
  return is_pressed;
}

}  // namespace

void SetupPanel::draw_tool(Workbench& bench) {
  std::vector<std::string> links(own_link_count(bench.robot()));
  for (size_t i = 0; i < links.size(); ++i) links[i] = bench.robot().tree.links[i].name;
  // The link is never kept, as the robot may have changed since.
  const int link = tool_of(bench.workspace).link;
  ToolOffset tool = dragged_.value_or(tool_of(bench.workspace));
  tool.link = link;
  ui::label("Frame", ui::em(5));
  bool is_edited = ui::choice("Tool frame", tool.link, links);
  ui::tooltip("The link that carries the tool.");
  is_edited |= draw_vector("Offset", tool.position, "%.3f m", 0.001,
                           "Where the tool is in that link's frame, as at a gripper's tip.");
  is_edited |=
      draw_angles(bench, "Turn", tool.rpy, "The tool's roll, pitch and yaw in that frame.");
  if (!is_edited && !dragged_) return;
  dragged_ = tool;
  if (tool.link == link && ImGui::IsAnyItemActive()) return;
  set_tool(bench.workspace, tool);
  dragged_.reset();
}

bool SetupPanel::draw(Workbench& bench) {
  Setup& setup = bench.workspace.setup;
  ui::heading("Tool");
  draw_tool(bench);
  ui::heading("Load");
  const bool wants_loads = draw_loads(setup);

  ui::heading("Mounting");
  draw_vector("Position", setup.base_position, "%.3f m", 0.005, "Of the root link, in the world.");
  draw_angles(bench, "Rotation", setup.base_rpy, "Its roll, pitch and yaw.");
  draw_vector("Gravity", setup.gravity, "%.3f", 0.005, "In m/s², in world axes.");

  if (!setup.link_masses.empty()) {
    ui::heading("Changed masses");
    for (const auto& [link, mass] : setup.link_masses)
      ui::fact(formatted("{:.3f} kg", mass), bench.robot().tree.links[link].name);
    if (ui::button("Restore the URDF's")) setup.link_masses.clear();
    ui::tooltip("Undo these changes of mass.");
  }

  draw_identified_values(bench);

  ui::heading("Rotor inertia at each joint");
  draw_rotors(bench);
  return wants_loads;
}

}  // namespace kinescope
