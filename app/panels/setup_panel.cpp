
#include "app/panels/identification_panel.hpp"
#include "app/panels/panels.hpp"
#include "app/panels/units.hpp"
#include "app/ui/widgets.hpp"

namespace kinescope {
namespace {

constexpr double largest = 1e6;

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
    if (ui::number("Rotor " + joint.name, inertia, {0, largest}, 0.002F,
                   joint.is_hinge() ? "%.4f kg·m²" : "%.4f kg")) {
      rotors[link] = inertia;
    }
  }
  ImGui::EndTable();
}

}  // namespace

void draw_setup_panel(Workbench& bench) {
  Setup& setup = bench.workspace.setup;
  std::vector<std::string> links;
  for (const Link& link : bench.robot().tree.links) links.push_back(link.name);

  ui::heading("Tool");
  ui::label("Frame", ui::em(5));
  ui::choice("Tool frame", setup.tool, links);
  ui::label("Payload", ui::em(5));
  ui::number("Payload", setup.payload, {0, largest}, 0.02F, "%.3f kg");

  ui::heading("Mounting");
  ui::vector("Position", setup.base_position, 1, position_format(bench, true));
  ui::vector("Rotation", setup.base_rpy, shown_unit(bench, Quantity::position, false).scale,
             position_format(bench, false));
  ui::vector("Gravity", setup.gravity, 1, "%.3f");

  if (!setup.link_masses.empty()) {
    ui::heading("Changed masses");
    for (const auto& [link, mass] : setup.link_masses)
      ui::fact(formatted("{:.3f} kg", mass), links[link]);
    if (ui::button("Restore the URDF's")) setup.link_masses.clear();
  }

  draw_identified_values(bench);

  ui::heading("Rotor inertia at each joint");
  draw_rotors(bench);
}

}  // namespace kinescope
