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

}  // namespace

bool begin_plot(const char* name, ImPlotFlags flags, float height) {
  return ImPlot::BeginPlot(name, {-1, height},
                           ImPlotFlags_CanvasOnly | ImPlotFlags_NoFrame | flags);
}

void set_up_time_ticks(Range time, float width) {
  const double span = time.high - time.low;
  // A short stretch of a long motion needs more digits.
  const float label = em(time.high > 100 * span ? 6 : 4);
  const double tick = round_step(span * label / std::max(width, 1.F));
  std::vector<double> ticks;
  for (long i = std::ceil(time.low / tick); i * tick < time.high - tick / 4; ++i)
    ticks.push_back(i * tick);
  ImPlot::SetupAxisFormat(ImAxis_X1, "%.8g s");
  ImPlot::SetupAxisTicks(ImAxis_X1, ticks.data(), ticks.size());
}

bool drag_playhead(double& time) {
  return ImPlot::DragLineX(0, &time, {1, 1, 1, 0.55F}, ImGui::GetStyle().FontScaleDpi);
}

}  // namespace kinescope::ui
