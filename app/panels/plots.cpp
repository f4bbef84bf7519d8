#include "app/panels/plots.hpp"

#include <implot.h>

#include <algorithm>
#include <set>
#include <utility>

#include "app/panels/curve.hpp"
#include "app/panels/playhead.hpp"
#include "app/ui/plot.hpp"
#include "app/view/palette.hpp"
#include "engine/io/text.hpp"

namespace kinescope {
namespace {

/// A curve, and how it stands to its limits.
struct JointCurve : Curve {
  const Dial* dial;
  Unit unit;
  ui::Range limits;
  double share = 0;  ///< Of the way from the middle of its limits to either one, at most.

  JointCurve(const Workbench& bench, const Dial& of, Quantity quantity, ui::Range time, float width)
      : Curve(bench, bench.preview().curves(), bench.preview().curves().of(quantity), of, quantity,
              time, width),
        dial(&of),
        unit(shown_unit(bench, quantity, of.coordinate.is_length)) {
    const Limits& own = bench.timed().limits[of.coordinate.index];
    const bool is_position = quantity == Quantity::position;
    const double most = is_position ? own.upper : own.*limit_on(quantity);
    limits = {unit.scale * (is_position ? own.lower : -most), unit.scale * most};
    if (const double half = (limits.high - limits.low) / 2; std::isfinite(half) && half > 0) {
      const double middle = limits.low + half;
      share = std::max(std::abs(extremes.high - middle), std::abs(extremes.low - middle)) / half;
    }
  }

  bool breaks_limits() const { return exceeds(share, 1); }
  ImVec4 colour() const { return ui::series_colour(dial->coordinate.index); }
};

/// The curve whose limits are drawn: the selected joint's, or the one that comes nearest to them.
const JointCurve& featured(const Workbench& bench, const std::vector<JointCurve>& curves) {
  return *std::ranges::max_element(curves, {}, [&](const JointCurve& curve) {
    // A gripper, or a joint at rest, is often at a stop, and that says little.
    const bool varies = curve.extremes.low != curve.extremes.high;
    return std::tuple(bench.selected == curve.dial->link, curve.breaks_limits(), varies,
                      !curve.dial->coordinate.is_length, curve.share);
  });
}

ui::Range range_of(const std::vector<JointCurve>& curves, const JointCurve& feature,
                   const std::optional<Curve>& logged) {
  std::vector<double> extremes;
  const auto include = [&](ui::Range range) {
    extremes.insert(extremes.end(), {range.low, range.high});
  };
  for (const JointCurve& curve : curves) include(curve.extremes);
  if (logged) include(logged->extremes);
  if (feature.share > 0.1) include(feature.limits);  // A distant limit would flatten the curves.
  return plot_range(extremes);
}

void draw_title(Quantity quantity, const std::vector<JointCurve>& curves,
                const JointCurve& feature) {
  std::set<std::string, std::greater<>> units;
  for (const JointCurve& curve : curves) units.insert(curve.unit.name);
  ui::text(capitalised(to_string(quantity)));
  ImGui::SameLine();
  ui::dim_text(join(units));
  ui::swatch(feature.colour());
  ImGui::PushStyleColor(ImGuiCol_Text, feature.breaks_limits()
                                           ? ui::colour(palette::alarm)
                                           : ImGui::GetStyleColorVec4(ImGuiCol_TextDisabled));
  const std::string& joint = feature.dial->coordinate.name;
  std::string verdict = formatted("{}: {:.0f}%", joint, 100 * feature.share);
  // The joint's name matters more than these words.
  if (const std::string whole = verdict + " of its limit";
      ImGui::CalcTextSize(whole.c_str()).x <= ImGui::GetContentRegionAvail().x)
    verdict = whole;
  const bool has_limit = std::isfinite(feature.limits.high - feature.limits.low);
  ui::fitted_text(has_limit ? verdict : joint + " has no limit");
  ImGui::PopStyleColor();
}

/// Names the curve under the pointer. A click selects its joint.
void probe(Workbench& bench, const std::vector<JointCurve>& curves) {
  const ImPlotPoint pointer = ImPlot::GetPlotMousePos();
  const JointCurve& nearest = *std::ranges::min_element(curves, {}, [&](const JointCurve& curve) {
    return std::abs(curve.value_near(pointer.x) - pointer.y);
  });
  ImGui::SetTooltip("%s\n%.4g %s at %.3f s", nearest.dial->coordinate.name.c_str(),
                    nearest.value_near(pointer.x), nearest.unit.name.c_str(), pointer.x);
  if (ImGui::IsMouseClicked(ImGuiMouseButton_Left)) bench.selected = nearest.dial->link;
}

}  // namespace

void Plots::draw_plot(Workbench& bench, Quantity quantity, ImVec2 size) {
  std::vector<JointCurve> curves;
  for (const Dial& dial : bench.dials()) curves.emplace_back(bench, dial, quantity, time_, size.x);
  // The whole robot's weight on a floating base would dwarf the joints' torques.
  const auto is_base = [&](const JointCurve& curve) {
    const int link = curve.dial->link;
    return bench.robot().tree.links[link].joint.type == JointType::floating &&
           bench.selected != link;
  };
  if (quantity == Quantity::torque && !std::ranges::all_of(curves, is_base)) {
    std::erase_if(curves, is_base);
  }
  const JointCurve& feature = featured(bench, curves);
  const bool has_selection = bench.selected == feature.dial->link;
  const Curves& rows = bench.preview().curves();
  std::optional<Curve> logged;
  if (quantity == Quantity::torque && !rows.logged_effort.empty())
    logged.emplace(bench, rows, rows.logged_effort, *feature.dial, quantity, time_, size.x);
  draw_title(quantity, curves, feature);

  if (!ui::begin_plot("##plot")) return;
  const ui::Range range = range_of(curves, feature, logged);
  ImPlot::SetupAxisLinks(ImAxis_X1, &time_.low, &time_.high);
  ImPlot::SetupAxisLimitsConstraints(ImAxis_X1, 0, duration_);
  ImPlot::SetupAxisZoomConstraints(ImAxis_X1, duration_ * std::min(5.0 / rows.time.size(), 0.1),
                                   duration_);
  ImPlot::SetupAxisLimits(ImAxis_Y1, range.low, range.high, ImPlotCond_Always);
  ui::set_up_time_ticks(time_, size.x);
  for (const double limit : {feature.limits.low, feature.limits.high})
    draw_limit_line(limit, feature.colour());
  if (logged) logged->plot({1, 1, 1, 0.7F});
  for (const JointCurve& curve : curves) {
    const Joint& joint = bench.robot().tree.links[curve.dial->link].joint;
    ImVec4 ink =
        bench.timed().violates(joint, quantity) ? ui::colour(palette::alarm) : curve.colour();
    if (has_selection && bench.selected != curve.dial->link) ink.w = 0.25F;
    curve.plot(ink);
  }
  draw_playhead(bench.playback, duration_);
  if (ImPlot::IsPlotHovered()) probe(bench, curves);
  ImPlot::EndPlot();
  ui::mark(formatted("{} plot", to_string(quantity)));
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
