#include "app/ui/plot.hpp"

#include <algorithm>
#include <cmath>

namespace kinescope::ui {
namespace {

/// The least of 1, 2 and 5 times a power of ten that is at least `least`.
double round_step(double least) {
  const double power = std::pow(10, std::floor(std::log10(least)));
  return power * (least <= 2 * power ? 2 : least <= 5 * power ? 5 : 10);
}

void set_up_ticks(Range range, float label_ems, float width, const char* format) {
  const double span = range.high - range.low;
  double step = round_step(span * em(label_ems) / std::max(width, 1.F));
  // A lone tick gives no scale.
  if (1.25 * step >= span) step = round_step(step / 3);
  std::vector<double> ticks;
  // The plot's edge would cut the label of one that is nearer the end.
  for (long i = std::ceil(range.low / step); i * step < range.high - step / 4; ++i)
    ticks.push_back(i * step);
  ImPlot::SetupAxisFormat(ImAxis_X1, format);
  ImPlot::SetupAxisTicks(ImAxis_X1, ticks.data(), ticks.size());
}

}  // namespace

bool begin_plot(const char* name, ImPlotFlags flags, float height) {
  return ImPlot::BeginPlot(name, {-1, height},
                           ImPlotFlags_CanvasOnly | ImPlotFlags_NoFrame | flags);
}

void set_up_time_ticks(Range time, float width) {
  // A short stretch of a long motion needs more digits.
  set_up_ticks(time, time.high > 100 * (time.high - time.low) ? 6 : 4, width, "%.8g s");
}

void set_up_count_ticks(double last, float width) {
  // Never so many that they are fractions.
  set_up_ticks({0, last}, 3.5F, std::min<float>(width, em(3.5F) * last), "%.0f");
}

bool drag_playhead(double& time) {
  return ImPlot::DragLineX(0, &time, {1, 1, 1, 0.55F}, ImGui::GetStyle().FontScaleDpi);
}

}  // namespace kinescope::ui
