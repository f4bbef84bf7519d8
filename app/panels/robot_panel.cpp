
#include "app/panels/panels.hpp"
#include "app/panels/units.hpp"
#include "app/ui/widgets.hpp"
#include "engine/robot/summary.hpp"

namespace kinescope {
namespace {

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
    // A bracket, which starts with a dot, holds each branch.
    ImDrawList& list = *ImGui::GetWindowDrawList();
    const ImVec2 start(top.x + ui::em(0.2F), top.y + ui::em(0.55F));
    const ImU32 ink = ImGui::GetColorU32(ImGuiCol_TextDisabled);
    list.AddCircleFilled(start, ui::em(0.17F), ink);
    list.AddRectFilled({start.x - 0.5F, start.y},
                       {start.x + 0.5F, ImGui::GetCursorScreenPos().y - ui::em(0.85F)}, ink);
  }
}

/// With identified and edited masses, and without the payload.
Tree bare_tree(Workspace workspace) {
  workspace.setup.payload = 0;
  return workspace.tree();
}

void draw_link(Workbench& bench, const Tree& tree, int index) {
  const Link& link = tree.links[index];
  const Joint& joint = link.joint;
  ui::fact("Link", link.name);
  ui::fact("Mass", formatted("{:.4g} kg", link.inertial.mass));
  ui::fact("Joint", link.parent < 0 && joint.name.empty() ? "fixed to the world" : joint.name);
  if (joint.velocity_count() == 1 && joint.independent()) {
    const Limits limits = bench.workspace.limits()[joint.v_index];
    const auto text = [&](double value, Quantity quantity) {
      return shown_unit(bench, quantity, !joint.is_hinge()).text(value);
    };
    ui::fact("Limits", formatted("{} to {}, {}, {}", text(limits.lower, Quantity::position),
                                 text(limits.upper, Quantity::position),
                                 text(limits.velocity, Quantity::velocity),
                                 text(limits.effort, Quantity::torque)));
  }
  if (ui::button("Use as the tool", bench.workspace.setup.tool != index)) {
    bench.workspace.setup.tool = index;
  }
  ui::tooltip("The tool is the link that the gizmo drags, and that carries the payload.");
}

}  // namespace

void draw_robot_panel(Workbench& bench) {
  const Robot& robot = bench.robot();
  ui::fact("File", robot.path.filename().string());
  ui::fact("Freedoms", std::to_string(robot.tree.velocity_count));
  const Tree tree = bare_tree(bench.workspace);
  ui::fact("Mass", formatted("{:.4g} kg", total_mass(tree)));

  ui::heading("Links");
  const float details = bench.selected ? 6.7F * ImGui::GetTextLineHeightWithSpacing() : 0;
  ImGui::BeginChild("links", {0, -details});
  draw_branch(bench, 0);
  ImGui::EndChild();
  if (!bench.selected) return;
  ui::heading("Selection");
  draw_link(bench, tree, *bench.selected);
}

}  // namespace kinescope
