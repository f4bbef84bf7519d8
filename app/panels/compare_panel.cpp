#include "app/panels/compare_panel.hpp"

#include <implot.h>

#include "app/panels/curve.hpp"
#include "app/ui/plot.hpp"
#include "app/view/palette.hpp"

namespace kinescope {
namespace {

ImVec4 colour_of(Pacing method) {
  return ui::colour(
      std::array{palette::accent, palette::start, palette::goal}[static_cast<int>(method)]);
}

/// The selected joint's, or that of the one that comes nearest to its velocity limit.
const Dial& featured(const Workbench& bench) {
  return *std::ranges::max_element(bench.dials(), {}, [&](const Dial& dial) {
    const int k = dial.coordinate.index;
    return std::tuple(bench.selected == dial.link, !dial.coordinate.is_length,
                      bench.timed().peak(k, Quantity::velocity) / bench.timed().limits[k].velocity);
  });
}

}  // namespace

void ComparePanel::draw_table(Workbench& bench, const Dial& dial) const {
  if (!ImGui::BeginTable("methods", 4, ImGuiTableFlags_SizingStretchProp)) return;
  for (const char* heading : {"", "Duration", "Peak torque", "Peak jerk"}) {
    ImGui::TableNextColumn();
    ui::dim_text(heading);
  }
  for (const MethodTrial& trial : trials_) {
    const auto amount = [&](Quantity quantity, double value) {
      return shown_unit(bench, quantity, trial.is_length).text(value, 4);
    };
    ImGui::TableNextColumn();
    ui::swatch(colour_of(trial.method));
    Move& move = bench.workspace.move;
    if (ui::selectable(capitalised(to_string(trial.method)), move.method == trial.method,
                       ImGuiSelectableFlags_SpanAllColumns))
      move.method = trial.method;
    ui::tooltip("Time the move by this method.");
    for (const std::string& cell :
         {formatted("{:.3f} s", trial.timed.duration()),
          bench.robot().has_inertia ? amount(Quantity::torque, trial.peak_torque) : "unknown",
          trial.peak_jerk < unlimited ? amount(Quantity::jerk, trial.peak_jerk) : "unbounded"}) {
      ImGui::TableNextColumn();
      ui::text(cell);
    }
  }
  ImGui::EndTable();
  ui::note(
      formatted("Each is as fast as the limits allow. Click one to use it. The curves are "
                "of {}; select a joint to see its own.",
                dial.coordinate.name));
}

void ComparePanel::draw_plot(const Workbench& bench, const Dial& dial, Quantity quantity) const {
  const Unit unit = shown_unit(bench, quantity, dial.coordinate.is_length);
  ui::text(capitalised(to_string(quantity)));
  ImGui::SameLine();
  ui::dim_text(unit.name);
  if (quantity == Quantity::torque && !bench.robot().has_inertia) return;

  const float width = ImGui::GetContentRegionAvail().x;
  ui::Range time{0, 0};
  std::vector<Curve> curves;
  std::vector<double> extremes;
  for (const MethodTrial& trial : trials_) {
    time.high = std::max(time.high, trial.timed.duration());
    const Curve& curve = curves.emplace_back(bench, trial.curves(), trial.curves().of(quantity),
                                             dial, quantity, time, 2 * width);
    extremes.insert(extremes.end(), {curve.extremes.low, curve.extremes.high});
  }
  if (!ui::begin_plot("##plot", ImPlotFlags_NoInputs)) return;
  const ui::Range range = plot_range(extremes);
  ImPlot::SetupAxesLimits(0, time.high, range.low, range.high, ImPlotCond_Always);
  ui::set_up_time_ticks(time, width);
  const double limit = unit.scale * bench.timed().limits[dial.coordinate.index].*limit_on(quantity);
  for (const double side : {-limit, limit})
    draw_limit_line(side, ImGui::GetStyleColorVec4(ImGuiCol_TextDisabled));
  for (size_t i = 0; i < curves.size(); ++i) curves[i].plot(colour_of(trials_[i].method));
  ImPlot::EndPlot();
  ui::mark(formatted("{} comparison", to_string(quantity)));
}

void ComparePanel::draw(Workbench& bench) {
  if (bench.dials().empty()) return;
  if (bench.timed().log)
    return ui::dim_text("A log has its own timing. Close it to compare methods.");
  Preview& preview = bench.preview();
  if (std::exchange(revision_, preview.revision()) != preview.revision()) {
    trials_.clear();
    for (const Pacing method : pacings)
      trials_.emplace_back(preview.workspace(), method, preview.timer());
  }
  const Dial& dial = featured(bench);
  ui::columns({{1.9F, [&] { draw_table(bench, dial); }},
               {1, [&] { draw_plot(bench, dial, Quantity::velocity); }},
               {1, [&] { draw_plot(bench, dial, Quantity::acceleration); }},
               {1, [&] { draw_plot(bench, dial, Quantity::torque); }}});
}

}  // namespace kinescope
