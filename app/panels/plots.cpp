#include "app/panels/plots.hpp"

#include <implot.h>

#include <algorithm>
#include <format>
#include <set>
#include <utility>

#include "app/panels/units.hpp"
#include "app/ui/time_axis.hpp"
#include "app/view/palette.hpp"
#include "engine/io/text.hpp"
#include "kernels/vector/on_cpu.hpp"

namespace kinescope {
namespace {

/// One dial's values of one quantity, in the units shown.
struct Curve {
  const Dial* dial;
  Unit unit;
  std::vector<double> values;
  ui::Range limits;
  ui::Range extremes;
  double share = 0;  ///< Of the way from the middle of its limits to either one, at most.

  bool breaks_limits() const { return share > 1 + 1e-6; }
};

Curve curve_of(const Workbench& bench, const Dial& dial, Quantity quantity, size_t stride) {
  const Tree& tree = bench.robot().tree;
  const auto& [q, v, a, tau, count] = bench.preview().samples();
  const Limits& limits = bench.timed().limits[dial.coordinate.index];
  const auto [rates, most] = quantity == Quantity::velocity ? std::pair(&v, limits.velocity)
                             : quantity == Quantity::acceleration
                                 ? std::pair(&a, limits.acceleration)
                                 : std::pair(&tau, limits.effort);
  const bool is_position = quantity == Quantity::position;
  Curve curve{&dial, shown_unit(bench, quantity, dial.coordinate.is_length)};
  const double scale = curve.unit.scale;
  curve.limits = {scale * (is_position ? limits.lower : -most),
                  scale * (is_position ? limits.upper : most)};
  for (size_t i = 0; i < count; i += stride) {
    curve.values.push_back(
        scale * (is_position ? dial.read(tree, q.host().subspan(i * tree.position_count))
                             : rates->host()[i * tree.velocity_count + dial.coordinate.index]));
  }
  curve.extremes = {vector::reduce_min(curve.values), vector::reduce_max(curve.values)};
  if (const double half = (curve.limits.high - curve.limits.low) / 2; std::isfinite(half)) {
    const auto [low, high] = curve.extremes;
    const double middle = curve.limits.low + half;
    curve.share = std::max(std::abs(high - middle), std::abs(low - middle)) / half;
  }
  return curve;
}

/// The curve whose limits are drawn: the selected joint's, or the one that comes nearest to them.
const Curve& featured(const Workbench& bench, const std::vector<Curve>& curves) {
  return *std::ranges::max_element(curves, {}, [&](const Curve& curve) {
    // A gripper, or a joint at rest, is often at a stop, and that says little.
    const bool varies = curve.values[0] != curve.values[1];
    return std::tuple(bench.selected == curve.dial->link, curve.breaks_limits(), varies,
                      !curve.dial->coordinate.is_length, curve.share);
  });
}

ui::Range range_of(const std::vector<Curve>& curves, const Curve& feature) {
  std::vector<double> extremes{0};
  for (const Curve& curve : curves) {
    extremes.insert(extremes.end(), {curve.extremes.low, curve.extremes.high});
  }
  for (const double limit : {feature.limits.low, feature.limits.high}) {
    // A distant limit would flatten the curves.
    if (std::isfinite(limit) && feature.share > 0.1) extremes.push_back(limit);
  }
  const auto [low, high] = std::ranges::minmax(extremes);
  const double margin = std::max(0.07 * (high - low), high - low < 1e-9 ? 1.0 : 0.0);
  return {low - margin, high + margin};
}

void draw_title(Quantity quantity, const std::vector<Curve>& curves, const Curve& feature) {
  std::set<std::string, std::greater<>> units;
  for (const Curve& curve : curves) units.insert(curve.unit.name);
  std::string name(to_string(quantity));
  name[0] = std::toupper(name[0]);
  ui::text(name);
  ImGui::SameLine();
  ui::dim_text(join(units));
  ui::swatch(ui::series_colour(feature.dial->coordinate.index));
  ImGui::PushStyleColor(ImGuiCol_Text, feature.breaks_limits()
                                           ? ui::colour(palette::alarm)
                                           : ImGui::GetStyleColorVec4(ImGuiCol_TextDisabled));
  const std::string& joint = feature.dial->coordinate.name;
  ui::fitted_text(
      std::isfinite(feature.limits.high - feature.limits.low)
          ? std::format("{}: {:.0f}%{}", joint, 100 * feature.share,
                        ImGui::GetContentRegionAvail().x > ui::em(13) ? " of its limit" : "")
          : joint + " has no limit");
  ImGui::PopStyleColor();
}

void draw_limits(const Curve& curve) {
  const ImU32 ink = ImGui::GetColorU32(ui::series_colour(curve.dial->coordinate.index));
  const float left = ImPlot::GetPlotPos().x;
  const int dashes = std::ceil(ImPlot::GetPlotSize().x / ui::em(0.7F));
  ImPlot::PushPlotClipRect();
  for (const double limit : {curve.limits.low, curve.limits.high}) {
    if (!ImPlot::GetPlotLimits().Y.Contains(limit)) continue;
    const float y = std::round(ImPlot::PlotToPixels(0, limit).y);
    for (int i = 0; i < dashes; ++i) {
      const float x = left + ui::em(0.7F) * i;
      ImPlot::GetPlotDrawList()->AddRectFilled({x, y}, {x + ui::em(0.35F), y + 1}, ink);
    }
  }
  ImPlot::PopPlotClipRect();
}

/// Names the curve under the pointer. A click selects its joint.
void probe(Workbench& bench, const std::vector<Curve>& curves, double step) {
  const ImPlotPoint pointer = ImPlot::GetPlotMousePos();
  const size_t i = std::clamp<double>(std::round(pointer.x / step), 0, curves[0].values.size() - 1);
  const Curve& nearest = *std::ranges::min_element(
      curves, {}, [&](const Curve& curve) { return std::abs(curve.values[i] - pointer.y); });
  ImGui::SetTooltip("%s\n%.4g %s at %.3f s", nearest.dial->coordinate.name.c_str(),
                    nearest.values[i], nearest.unit.name.c_str(), i * step);
  if (ImGui::IsMouseClicked(ImGuiMouseButton_Left)) bench.selected = nearest.dial->link;
}

}  // namespace

void Plots::draw_plot(Workbench& bench, Quantity quantity, ImVec2 size) {
  // About a point for every five pixels of the stretch in view.
  const double wanted = size.x / 5 * duration_ / (time_.high - time_.low);
  const size_t stride =
      std::bit_floor(std::clamp<size_t>(Preview::sample_count / std::max(wanted, 1.0), 1, 16));
  const double step = duration_ * stride / (Preview::sample_count - 1);
  std::vector<Curve> curves;
  for (const Dial& dial : bench.dials()) curves.push_back(curve_of(bench, dial, quantity, stride));
  // The whole robot's weight on a floating base would dwarf the joints' torques.
  const auto is_base = [&](const Curve& curve) {
    const int link = curve.dial->link;
    return bench.robot().tree.links[link].joint.type == JointType::floating &&
           bench.selected != link;
  };
  if (quantity == Quantity::torque && !std::ranges::all_of(curves, is_base)) {
    std::erase_if(curves, is_base);
  }
  const Curve& feature = featured(bench, curves);
  const bool has_selection = bench.selected == feature.dial->link;
  draw_title(quantity, curves, feature);

  if (!ImPlot::BeginPlot("##plot", {-1, -1}, ImPlotFlags_CanvasOnly | ImPlotFlags_NoFrame)) return;
  const ui::Range range = range_of(curves, feature);
  ImPlot::SetupAxisLinks(ImAxis_X1, &time_.low, &time_.high);
  ImPlot::SetupAxisLimitsConstraints(ImAxis_X1, 0, duration_);
  ImPlot::SetupAxisZoomConstraints(ImAxis_X1, duration_ / 100, duration_);
  ImPlot::SetupAxisLimits(ImAxis_Y1, range.low, range.high, ImPlotCond_Always);
  ui::set_up_time_ticks(time_, size.x);
  draw_limits(feature);
  for (const Curve& curve : curves) {
    const Joint& joint = bench.robot().tree.links[curve.dial->link].joint;
    ImVec4 ink = bench.timed().violates(joint, quantity)
                     ? ui::colour(palette::alarm)
                     : ui::series_colour(curve.dial->coordinate.index);
    if (has_selection && bench.selected != curve.dial->link) ink.w = 0.25F;
    ImPlot::SetNextLineStyle(ink);
    ImPlot::PlotLine("##curve", curve.values.data(), curve.values.size(), step);
  }
  double time = bench.playback.progress() * duration_;
  if (ImPlot::DragLineX(0, &time, {1, 1, 1, 0.55F})) bench.playback.seek(time / duration_);
  if (ImPlot::IsPlotHovered()) probe(bench, curves, step);
  ImPlot::EndPlot();
  ui::mark(std::format("{} plot", to_string(quantity)));
}

void Plots::draw(Workbench& bench) {
  if (bench.dials().empty()) return;
  const double duration = bench.timed().duration();
  if (std::exchange(duration_, duration) != duration) time_ = {0, duration};

  const ImVec2 room = ImGui::GetContentRegionAvail();
  const ImVec2 size(std::floor((room.x - 3 * ImGui::GetStyle().ItemSpacing.x) / 4), room.y);
  for (const Quantity quantity :
       {Quantity::position, Quantity::velocity, Quantity::acceleration, Quantity::torque}) {
    ImGui::BeginChild(static_cast<ImGuiID>(quantity) + 1, size, 0, ImGuiWindowFlags_NoScrollbar);
    if (quantity == Quantity::torque && !bench.robot().has_inertia) {
      ui::dim_text("Torques are unknown:\nthe model has no inertias.");
    } else {
      draw_plot(bench, quantity, size);
    }
    ImGui::EndChild();
    ImGui::SameLine();
  }
}

}  // namespace kinescope
