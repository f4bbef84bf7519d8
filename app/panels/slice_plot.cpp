#include <implot.h>

#include "app/panels/collision_panel.hpp"
#include "app/panels/gizmo.hpp"
#include "app/panels/units.hpp"
#include "app/ui/formats.hpp"
#include "app/ui/plot.hpp"
#include "app/view/palette.hpp"

namespace kinescope {
namespace {

using Axes = std::array<Dial, 2>;

Axes draw_axis_choices(Inspector& inspector, const std::vector<Dial>& dials) {
  std::vector<std::string> names;
  names.reserve(dials.size());
  for (const Dial& dial : dials) names.push_back(dial.coordinate.name);
  std::array<int, 2>& axes = inspector.slice_axes;
  const float half = ImGui::GetContentRegionAvail().x / 2;
  for (const int k : {0, 1}) {
    if (k > 0) ImGui::SameLine();
    ui::label(k == 0 ? "x" : "y", ui::em(0.9F));
    if (k == 0) ImGui::SetNextItemWidth(half - ui::em(1.2F));
    const int before = axes[k];
    if (ui::choice(k == 0 ? "Slice x" : "Slice y", axes[k], names) && axes[0] == axes[1])
      axes[1 - k] = before;
    ui::tooltip("The joint that changes along this axis.");
  }
  return {dials[axes[0]], dials[axes[1]]};
}

double scale_of(const Workbench& bench, const Dial& dial) {
  return shown_unit(bench, Quantity::position, dial.coordinate.is_length).scale;
}

/// The move's shadow on the slice, its poses, and the robot at the playhead.
void plot_move(const Workbench& bench, const Axes& axes, bool is_colliding) {
  const Tree& tree = bench.robot().tree;
  const auto point_of = [&](std::span<const double> q) {
    return ImPlot::PlotToPixels(scale_of(bench, axes[0]) * axes[0].read(tree, q),
                                scale_of(bench, axes[1]) * axes[1].read(tree, q));
  };
  const Samples& samples = bench.preview().samples();
  std::vector<ImVec2> path;
  for (size_t row = 0; row < samples.count; ++row) {
    const ImVec2 point = point_of(samples.q.host().subspan(row * tree.position_count));
    if (path.empty() || glm::distance(vector_of(point), vector_of(path.back())) > 2)
      path.push_back(point);
  }
  ImDrawList& list = *ImPlot::GetPlotDrawList();
  const auto dot = [&](std::span<const double> q, float radius, glm::vec4 ink) {
    list.AddCircleFilled(point_of(q), ui::em(radius + 0.1F), IM_COL32(0, 0, 0, 200));
    list.AddCircleFilled(point_of(q), ui::em(radius), ImGui::GetColorU32(ui::colour(ink)));
  };
  ImPlot::PushPlotClipRect();
  list.AddPolyline(path.data(), path.size(), IM_COL32(255, 255, 255, 210), 0, ui::em(0.12F));
  if (!bench.workspace.log) {
    const std::vector<Waypoint> poses = poses_of(bench.workspace.move);
    for (size_t pose = 0; pose < poses.size(); ++pose)
      dot(poses[pose].q, 0.24F, palette::of_pose(pose, poses.size() - 1));
  }
  dot(bench.shown_configuration(), 0.34F, is_colliding ? palette::alarm : glm::vec4(1));
  ImPlot::PopPlotClipRect();
}

/// Returns where the slice itself is.
std::optional<ui::Area> plot_slice(Workbench& bench, const Inspector& inspector, const Axes& axes,
                                   SliceView& view) {
  const ImVec2 room = ImGui::GetContentRegionAvail();
  const float height = std::clamp(room.y - ui::em(3.4F), ui::em(10), std::max(room.x, ui::em(10)));
  if (!ui::begin_plot("##slice", ImPlotFlags_NoInputs, height)) return std::nullopt;
  const glm::dvec2 scale(scale_of(bench, axes[0]), scale_of(bench, axes[1]));
  const glm::dvec2 low = scale * glm::dvec2(axes[0].low, axes[1].low);
  const glm::dvec2 high = scale * glm::dvec2(axes[0].high, axes[1].high);
  ImPlot::SetupAxesLimits(low.x, high.x, low.y, high.y, ImPlotCond_Always);
  for (const int k : {0, 1})
    ImPlot::SetupAxisFormat(k == 0 ? ImAxis_X1 : ImAxis_Y1, scale[k] == 1 ? "%g" : "%g°");
  const glm::vec2 corner = vector_of(ImPlot::GetPlotPos());
  const ui::Area area{corner, corner + glm::max(vector_of(ImPlot::GetPlotSize()), 1.F)};
  if (const auto& slice = inspector.slice()) {
    slice->follow(inspector.situation(), bench.shown_configuration(), axes[0], axes[1]);
    if (!slice->is_finished()) bench.is_animated = true;
    const glm::vec2 pixels =
        (area.high - area.low) * vector_of(ImGui::GetIO().DisplayFramebufferScale);
    ImPlot::GetPlotDrawList()->AddImage(ImTextureID{view.draw(slice, glm::max(pixels, 1.F))},
                                        {area.low.x, area.low.y}, {area.high.x, area.high.y},
                                        {0, 1}, {1, 0});
  }
  plot_move(bench, axes, !inspector.proximity()->contacts().empty());
  ImPlot::EndPlot();
  return area;
}

/// The selected pose becomes the one under the mouse, other joints and all.
void handle_mouse(Workbench& bench, Designer& designer, const Axes& axes, const ui::Area& area) {
  const ImVec2 below = ImGui::GetCursorScreenPos();
  const glm::vec2 size = area.high - area.low;
  ImGui::SetCursorScreenPos({area.low.x, area.low.y});
  ImGui::InvisibleButton("slice", {size.x, size.y});
  ui::mark("Slice");
  const bool is_dragged =
      ImGui::IsItemActivated() ||
      (ImGui::IsItemActive() && vector_of(ImGui::GetIO().MouseDelta) != glm::vec2(0));
  ImGui::SetCursorScreenPos(below);
  if (!is_dragged || !designer.is_active()) return;
  const glm::vec2 share = glm::clamp((vector_of(ImGui::GetMousePos()) - area.low) / size, 0.F, 1.F);
  std::vector<double> q = bench.shown_configuration();
  axes[0].write(bench.robot().tree, q, std::lerp(axes[0].low, axes[0].high, share.x));
  axes[1].write(bench.robot().tree, q, std::lerp(axes[1].high, axes[1].low, share.y));
  designer.configuration(designer.selected()) = q;
  designer.select(designer.selected());
}

void draw_key(const ConfigurationSlice* slice) {
  for (const auto& [name, colour] : {std::pair{"Meets an obstacle", palette::meets_obstacle},
                                     {"Meets itself", palette::meets_itself}}) {
    ui::swatch(ui::colour(colour));
    ui::dim_text(name);
    ImGui::SameLine(0, ui::em(1));
  }
  ui::dim_text("(?)");
  ui::tooltip(
      "The other joints are as at the playhead, so the slice changes as the move plays. Click or "
      "drag to put the selected pose there.");
  ui::dim_text(slice == nullptr ? "Preparing the slice…"
                                : formatted("{0}×{0} checks, {1} a second", slice->coarse().side,
                                            ui::large_number_text(slice->checks_a_second())));
}

}  // namespace

void draw_slice_plot(Workbench& bench, Tools& tools, SliceView& view) {
  const std::vector<Dial> dials = tools.inspector.slice_dials();
  if (dials.size() < 2) return ui::note("A slice needs two joints that move.");
  const Axes axes = draw_axis_choices(tools.inspector, dials);
  if (const auto area = plot_slice(bench, tools.inspector, axes, view))
    handle_mouse(bench, tools.designer, axes, *area);
  draw_key(tools.inspector.slice().get());
}

}  // namespace kinescope
