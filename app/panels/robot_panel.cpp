#include <format>

#include "app/panels/panels.hpp"
#include "app/ui/widgets.hpp"
#include "app/view/palette.hpp"
#include "engine/robot/summary.hpp"

namespace kinescope {
namespace {

void draw_fact(const char* name, std::string_view value) {
  ui::dim_text(name);
  ImGui::SameLine(ui::em(6));
  ui::fitted_text(value);
}

/// A chain stays at one depth, so that a long arm does not run off the panel.
void draw_branch(Workbench& bench, int link) {
  const Tree& tree = bench.robot().tree;
  std::vector<int> next{link};
  while (next.size() == 1) {
    link = next.front();
    if (ui::selectable(tree.links[link].name, bench.selected == link)) {
      bench.selected = bench.selected == link ? std::nullopt : std::optional(link);
    }
    if (const Joint& joint = tree.links[link].joint; joint.type != JointType::fixed) {
      ImGui::SameLine();
      ui::dim_text(joint.mimic ? "mimic" : to_string(joint.type));
    }
    next = tree.children(link);
  }
  for (const int child : next) {
    const ImVec2 top = ImGui::GetCursorScreenPos();
    ImGui::Indent();
    draw_branch(bench, child);
    ImGui::Unindent();
    ImGui::GetWindowDrawList()->AddLine({top.x + 1, top.y},
                                        {top.x + 1, ImGui::GetCursorScreenPos().y - ui::em(0.4F)},
                                        ImGui::GetColorU32(ImGuiCol_TextDisabled, 0.5F));
  }
}

void draw_link(Workbench& bench, int index) {
  const Link& link = bench.robot().tree.links[index];
  const Joint& joint = link.joint;
  draw_fact("Link", link.name);
  draw_fact("Mass", std::format("{:.4g} kg", link.inertial.mass));
  draw_fact("Joint", link.parent < 0 && joint.name.empty() ? "fixed to the world" : joint.name);
  if (joint.velocity_count() == 1 && joint.independent()) {
    const Limits& limits = bench.robot().limits[joint.v_index];
    const auto unit = [&](Quantity quantity) { return unit_of(quantity, !joint.is_hinge()); };
    draw_fact("Limits",
              std::format("{:.3g} to {:.3g} {}, {:.3g} {}, {:.3g} {}", limits.lower, limits.upper,
                          unit(Quantity::position), limits.velocity, unit(Quantity::velocity),
                          limits.effort, unit(Quantity::torque)));
  }
  if (ui::button("Use as the tool", bench.workspace.setup.tool != index)) {
    bench.workspace.setup.tool = index;
  }
}

}  // namespace

void draw_robot_panel(Workbench& bench) {
  const Robot& robot = bench.robot();
  draw_fact("File", robot.path.filename().string());
  draw_fact("Freedoms", std::to_string(robot.tree.velocity_count));
  draw_fact("Mass", std::format("{:.4g} kg", total_mass(robot.tree)));

  ui::heading("Links");
  const float details = bench.selected ? 6.7F * ImGui::GetTextLineHeightWithSpacing() : 0;
  ImGui::BeginChild("links", {0, -details});
  draw_branch(bench, 0);
  if (!robot.warnings.empty()) ui::heading("Warnings");
  ImGui::PushTextWrapPos();
  for (const std::string& warning : robot.warnings) {
    ui::coloured_text(ui::colour(palette::goal), warning);
  }
  ImGui::PopTextWrapPos();
  ImGui::EndChild();
  if (!bench.selected) return;
  ui::heading("Selection");
  draw_link(bench, *bench.selected);
}

}  // namespace kinescope
