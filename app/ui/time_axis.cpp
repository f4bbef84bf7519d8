#include "app/ui/time_axis.hpp"

#include <implot.h>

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

void set_up_time_ticks(Range seconds, float width) {
  ImPlot::SetupAxisFormat(ImAxis_X1, "%.6g s");
  const double tick = round_step((seconds.high - seconds.low) * em(4) / std::max(width, 1.F));
  std::vector<double> ticks;
  for (int i = std::ceil(seconds.low / tick); i * tick < seconds.high - tick / 4; ++i)
    ticks.push_back(i * tick);
  ImPlot::SetupAxisTicks(ImAxis_X1, ticks.data(), ticks.size());
}

}  // namespace kinescope::ui
