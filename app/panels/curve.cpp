#include "app/panels/curve.hpp"

#include <implot.h>

#include <algorithm>

namespace kinescope {

Curve::Curve(const Workbench& bench, const Curves& curves, const Series& series, const Dial& dial,
             Quantity quantity, ui::Range time, float width) {
  const Tree& tree = bench.robot().tree;
  const Joint& joint = tree.links[dial.link].joint;
  const bool is_position = quantity == Quantity::position;
  // Roll, pitch and yaw are no columns, and are read from the ends of each run alone.
  const bool is_derived = is_position && joint.has_quaternion() && !dial.coordinate.is_length;
  const size_t column = dial.coordinate.index + (is_position ? joint.q_index - joint.v_index : 0);
  const double scale = shown_unit(bench, quantity, dial.coordinate.is_length).scale;
  const auto value_at = [&](size_t row) {
    return is_derived ? dial.read(tree, series.row(row)) : series.row(row)[column];
  };
  const auto add = [&](size_t row, double value) {
    times.push_back(curves.time[row] - curves.time[0]);
    values.push_back(scale * value);
  };

  const size_t first = interval_of(curves.time, curves.time[0] + time.low);
  const size_t end = interval_of(curves.time, curves.time[0] + time.high) + 2;
  // A single polynomial needs few points, and a CPU draws them slowly.
  const Workspace& shown = bench.preview().workspace();
  const float pixels_a_run = shown.move.is_line() && !shown.log ? 8 : 3;
  size_t run = std::max<size_t>((end - first) * pixels_a_run / std::max(width, pixels_a_run), 2);
  if (run > Series::block) run -= run % Series::block;
  for (size_t from = first - first % run; from < end; from += run) {
    const size_t last = std::min(from + run, end) - 1;
    const double before = value_at(from);
    const double after = value_at(last);
    const auto [low, high] = series.extremes(column, from, last + 1);
    const bool is_plain = is_derived || low > high;
    add(from, is_plain ? before : before <= after ? low : high);
    add(last, is_plain ? after : before <= after ? high : low);
  }
  const auto [low, high] = series.extremes(column);
  extremes = is_derived ? ui::Range{std::ranges::min(values), std::ranges::max(values)}
                        : ui::Range{scale * low, scale * high};
}

void Curve::plot(ImVec4 ink) const {
  ImPlot::SetNextLineStyle(ink);
  ImPlot::PlotLine("##curve", times.data(), values.data(), values.size());
}

double Curve::value_near(double time) const {
  const size_t i = interval_of(times, time);
  return values[time - times[i] < times[i + 1] - time ? i : i + 1];
}

ui::Range plot_range(std::vector<double> extremes) {
  std::erase_if(extremes, [](double x) { return !std::isfinite(x); });
  extremes.push_back(0);
  const auto [low, high] = std::ranges::minmax(extremes);
  const double margin = std::max(0.07 * (high - low), high - low < 1e-9 ? 1.0 : 0.0);
  return {low - margin, high + margin};
}

void draw_limit_line(double limit, ImVec4 ink) {
  if (!ImPlot::GetPlotLimits().Y.Contains(limit)) return;
  const float y = std::round(ImPlot::PlotToPixels(0, limit).y);
  const int dashes = std::ceil(ImPlot::GetPlotSize().x / ui::em(0.7F));
  const float thickness = std::ceil(ImGui::GetStyle().FontScaleDpi);
  ImPlot::PushPlotClipRect();
  for (int i = 0; i < dashes; ++i) {
    const float x = ImPlot::GetPlotPos().x + ui::em(0.7F) * i;
    ImPlot::GetPlotDrawList()->AddRectFilled({x, y}, {x + ui::em(0.35F), y + thickness},
                                             ImGui::GetColorU32(ink));
  }
  ImPlot::PopPlotClipRect();
}

}  // namespace kinescope
