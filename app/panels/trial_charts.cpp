#include "app/panels/trial_charts.hpp"

#include <implot.h>

#include <algorithm>
#include <cmath>

#include "app/panels/experiment_controls.hpp"
#include "app/ui/formats.hpp"
#include "app/ui/plot.hpp"
#include "app/ui/widgets.hpp"
#include "app/view/palette.hpp"

namespace kinescope {
namespace {

/// Correct ones first, and the fastest of those.
bool is_better(const Trial& a, const Trial& b) {
  return std::pair(a.verdict, a.seconds) < std::pair(b.verdict, b.seconds);
}

void set_up_axis(ImAxis axis, const Knob& knob) {
  std::vector<std::string> texts;
  std::vector<const char*> labels;
  std::vector<double> places;
  texts.reserve(knob.values.size());
  for (const int value : knob.values) {
    places.push_back(labels.size() + 0.5);
    labels.push_back(texts.emplace_back(knob.text_of(value)).c_str());
  }
  ImPlot::SetupAxis(axis, knob_title(knob.name), ImPlotAxisFlags_NoGridLines);
  ImPlot::SetupAxisLimits(axis, 0, labels.size(), ImPlotCond_Always);
  ImPlot::SetupAxisTicks(axis, places.data(), places.size(), labels.data());
}

void draw_cell(const Trial& trial, double best, int x, int y) {
  const ImVec2 low = ImPlot::PlotToPixels(x, y + 1);
  const ImVec2 high = ImPlot::PlotToPixels(x + 1, y);
  const bool is_timed = trial.verdict == Verdict::correct;
  // From the best to half its speed.
  const float speed = is_timed ? std::clamp(2 * best / trial.seconds - 1, 0.0, 1.0) : 0;
  const ImVec4 fill = is_timed ? ui::colour(palette::ramp_colour(speed))
                               : ImGui::GetStyleColorVec4(ImGuiCol_FrameBg);
  ImDrawList& list = *ImPlot::GetPlotDrawList();
  list.AddRectFilled(low, {high.x - 1, high.y - 1}, ImGui::GetColorU32(fill));

  const std::string text = is_timed ? formatted("{:.2f}", trial.seconds / best) : "×";
  const ImVec2 size = ImGui::CalcTextSize(text.c_str());
  if (size.x < high.x - low.x && size.y < high.y - low.y) {
    list.AddText({(low.x + high.x - size.x) / 2, (low.y + high.y - size.y) / 2},
                 speed > 0.4F ? IM_COL32_BLACK : IM_COL32_WHITE, text.c_str());
  }
  if (ImPlot::IsPlotHovered() && ImGui::IsMouseHoveringRect(low, high)) {
    ImGui::SetTooltip("%s", (is_timed ? ui::time_text(trial.seconds) : trial.reason).c_str());
  }
}

}  // namespace

void draw_heat_map(std::span<const Trial> trials, const Knob& across, const Knob& down) {
  if (trials.empty()) return;
  const bool is_narrow = ImGui::GetContentRegionAvail().x < ui::em(2.6F * across.values.size());
  ImGui::PushFont(nullptr, (is_narrow ? 0.8F : 1) * ImGui::GetStyle().FontSizeBase);
  if (!ui::begin_plot("##heat")) return ImGui::PopFont();
  set_up_axis(ImAxis_X1, across);
  set_up_axis(ImAxis_Y1, down);
  std::map<std::pair<int, int>, const Trial*> cells;
  for (const Trial& trial : trials) {
    const auto place = [&](const Knob& knob) {
      return std::ranges::find(knob.values, trial.tuning.*knob.member) - knob.values.begin();
    };
    const Trial*& held = cells[{place(across), place(down)}];
    if (held == nullptr || is_better(trial, *held)) held = &trial;
  }
  const double best = std::ranges::min_element(trials, is_better)->seconds;
  for (const auto& [place, trial] : cells) draw_cell(*trial, best, place.first, place.second);
  ImPlot::EndPlot();
  ImGui::PopFont();
}

void draw_trial_scatter(std::span<const Trial> trials, std::span<const Knob> knobs) {
  std::vector<const Trial*> timed;
  std::vector<double> times;
  std::vector<double> bests;
  for (const Trial& trial : trials) {
    if (trial.verdict != Verdict::correct) continue;
    timed.push_back(&trial);
    times.push_back(1e6 * trial.seconds);
    bests.push_back(bests.empty() ? times.back() : std::min(bests.back(), times.back()));
  }
  if (timed.empty() || !ui::begin_plot("##trials")) return;
  ImPlot::SetupAxes("trial", "µs");
  ImPlot::SetupAxesLimits(
      -1, times.size(), 0.9 * bests.back(),
      1.05 * std::min(std::ranges::max(times), std::max(3 * bests.back(), times[0])),
      ImPlotCond_Always);
  ImPlot::SetNextMarkerStyle(ImPlotMarker_Circle, ui::em(0.15F), ui::colour(palette::accent), 0);
  ImPlot::PlotScatter("##times", times.data(), times.size());
  ImPlot::SetNextLineStyle(ui::colour(palette::goal));
  ImPlot::PlotStairs("##best", bests.data(), bests.size());
  if (ImPlot::IsPlotHovered()) {
    const Trial& trial =
        *timed[std::clamp<double>(std::round(ImPlot::GetPlotMousePos().x), 0, timed.size() - 1)];
    ImGui::SetTooltip("%s\n%s", ui::time_text(trial.seconds).c_str(),
                      tuning_text(trial.tuning, knobs).c_str());
  }
  ImPlot::EndPlot();
}

}  // namespace kinescope
