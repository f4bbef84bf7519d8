#include "app/panels/design_overlays.hpp"

#include "app/view/palette.hpp"

namespace kinescope {

void draw_legend(const char* name, const Series::Extremes& range, std::string_view unit) {
  ImGui::AlignTextToFramePadding();
  ui::dim_text(formatted("{}  {:.3g}", name, range.low));
  ImGui::SameLine();
  ImGui::Dummy({ui::em(6), ImGui::GetFrameHeight()});
  ui::mark(formatted("{} legend", name));
  const ImVec2 low = ImGui::GetItemRectMin();
  const float step = ui::em(6) / (palette::ramp.size() - 1);
  for (size_t i = 0; i + 1 < palette::ramp.size(); ++i) {
    const ImU32 left = ImGui::GetColorU32(ui::colour(palette::ramp[i]));
    const ImU32 right = ImGui::GetColorU32(ui::colour(palette::ramp[i + 1]));
    ImGui::GetWindowDrawList()->AddRectFilledMultiColor(
        {low.x + i * step, low.y + ui::em(0.5F)}, {low.x + (i + 1) * step, low.y + ui::em(1.1F)},
        left, right, right, left);
  }
  ImGui::SameLine();
  ui::dim_text(formatted("{:.3g} {}", range.high, unit));
}

std::optional<size_t> pose_under_mouse(Designer& designer, const Projection& projection) {
  const std::vector<Placement>& tools = designer.tool_poses();
  for (size_t pose = 0; pose < tools.size(); ++pose) {
    if (projection.is_under_mouse(tools[pose].translation)) return pose;
  }
  return std::nullopt;
}

void draw_pose_marks(const Workbench& bench, Designer& designer, const Projection& projection) {
  const Pen pen(projection);
  const std::vector<Placement>& tools = designer.tool_poses();
  for (size_t pose = 0; pose < tools.size(); ++pose) {
    const glm::dvec3& place = tools[pose].translation;
    const ImVec4 ink = ui::colour(palette::of_pose(pose, designer.goal()));
    pen.dot(place, 0.24F, ink);
    pen.mark(formatted("Mark {}", pose), place);
    // A gripper move is where the pose before it is.
    const bool repeats = pose > 1 && glm::distance(place, tools[pose - 1].translation) < 1e-6;
    if (pose > 0 && pose < designer.goal() && !repeats) pen.label(place, std::to_string(pose), ink);
  }
  if (const std::optional<DeadEnd>& dead_end = bench.timed().dead_end) {
    const ImVec4 alarm = ui::colour(palette::alarm);
    constexpr int dashes = 12;
    for (int i = 0; i < dashes; ++i) {
      const auto at = [&](double along) {
        return glm::mix(dead_end->place, tools[dead_end->pose].translation, along / dashes);
      };
      pen.line(at(i), at(i + 0.5), alarm, 0.1F);
    }
    pen.dot(dead_end->place, 0.42F, alarm);
    pen.label(dead_end->place, "The line ends here", alarm);
    pen.mark("Dead end", dead_end->place);
  }
}

void draw_view_bar(const char* name, const ui::Area& view, int rows,
                   const std::function<void()>& draw) {
  ImGui::SetCursorScreenPos(
      {view.low.x + ui::em(0.5F),
       view.high.y - rows * ImGui::GetFrameHeightWithSpacing() - ui::em(0.7F)});
  ImGui::PushStyleColor(ImGuiCol_ChildBg, ui::colour(palette::sky, 0.7F));
  ImGui::PushStyleVar(ImGuiStyleVar_WindowPadding, {ui::em(0.4F), ui::em(0.3F)});
  ImGui::BeginChild(name, {},
                    ImGuiChildFlags_AutoResizeX | ImGuiChildFlags_AutoResizeY |
                        ImGuiChildFlags_AlwaysAutoResize | ImGuiChildFlags_AlwaysUseWindowPadding);
  ImGui::PopStyleVar();
  ImGui::PopStyleColor();
  ImGui::PushStyleColor(ImGuiCol_FrameBg, ImVec4(1, 1, 1, 0.12F));
  draw();
  ImGui::PopStyleColor();
  ImGui::EndChild();
}

void draw_design_bar(const Workbench& bench, Designer& designer, const ui::Area& view) {
  const int rows = 1 + (designer.fan() ? 1 : 0) + (designer.cloud() ? 1 : 0);
  draw_view_bar("design bar", view, rows, [&] {
    if (const auto& cloud = designer.cloud()) draw_legend("Manipulability", cloud->range, "");
    if (const auto& fan = designer.fan()) {
      const bool has_torques = bench.robot().has_inertia;
      draw_legend(has_torques ? "RMS torque" : "RMS acceleration", fan->range,
                  has_torques ? "N·m" : "rad/s²");
    }
    ui::checkbox("Gizmo##switch", designer.has_gizmo);
    ui::tooltip("Handles that drag the tool of the selected pose.");
    ImGui::SameLine();
    ui::checkbox("Reach", designer.wants_cloud);
    ui::tooltip(
        "Where the tool can go, coloured by how freely it moves there. The near half is cut away.");
    ImGui::SameLine();
    ui::checkbox("Fan", designer.wants_fan);
    ui::tooltip(
        formatted("{} other ways between the same ends in the same time, coloured by cost. "
                  "They are not checked against the limits.",
                  Fan::trails));
    if (const auto& fan = designer.fan()) {
      ImGui::SameLine();
      ImGui::SetNextItemWidth(ui::em(7.5F));
      if (ui::slider("Fan spread", fan->spread, {0, 0.6}, "Spread %.2f"))
        fan->spread = std::clamp(fan->spread, 0.0, 3.0);
      ui::tooltip("About how far each joint strays, in radians.");
    }
  });
}

}  // namespace kinescope
