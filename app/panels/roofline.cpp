#include "app/panels/roofline.hpp"

#include <implot.h>

#include "app/ui/widgets.hpp"
#include "app/view/palette.hpp"

namespace kinescope {
namespace {

constexpr double least_intensity = 0.01;
constexpr double most_intensity = 100;

double memory_ceiling(const Problem& problem, const Ceilings& ceilings) {
  return problem.config.over_bus ? ceilings.pinned_upload + ceilings.pinned_download
                                 : std::max(ceilings.copy, ceilings.fill);
}

/// A kernel that only copies sits at the left edge, at the height that its bytes earn.
void draw_point(const char* name, const Reading& reading, ImPlotMarker shape, glm::vec4 colour) {
  const Measurement& measured = *reading.measured;
  const double intensity =
      std::max(measured.operations_a_second() / measured.bytes_a_second(), 1.2 * least_intensity);
  const double rate = intensity * measured.bytes_a_second() / 1e9;
  ImPlot::SetNextMarkerStyle(shape, ui::em(shape == ImPlotMarker_Square ? 0.6F : 0.3F),
                             ui::colour(colour), 0, ui::colour(colour));
  ImPlot::PlotScatter(name, &intensity, &rate, 1);
}

}  // namespace

std::string ceiling_text(const Reading& reading, const Ceilings& ceilings) {
  if (ceilings.copy == 0) return "…";
  const double memory =
      reading.measured->bytes_a_second() / memory_ceiling(reading.problem, ceilings);
  const double arithmetic = reading.measured->operations_a_second() /
                            ceilings.arithmetic(reading.problem.config.precision);
  if (memory > 1.15) return "in cache";
  return formatted("{:.0f}% {}", 100 * std::max(memory, arithmetic),
                   memory > arithmetic ? "memory" : "maths");
}

void draw_roofline(const Reading& reading, const std::optional<Reading>& pinned,
                   const Ceilings& ceilings) {
  if (ceilings.copy == 0 ||
      !ImPlot::BeginPlot("##roofline", {-1, -1},
                         ImPlotFlags_NoMenus | ImPlotFlags_NoInputs | ImPlotFlags_NoFrame)) {
    return;
  }
  const double bytes = memory_ceiling(reading.problem, ceilings) / 1e9;
  const double peak = ceilings.arithmetic(reading.problem.config.precision) / 1e9;
  const double slowest = reading.measured ? reading.measured->bytes_a_second() / 1e9 : bytes;
  ImPlot::SetupAxes("operations a byte", "G operations/s");
  ImPlot::SetupAxisScale(ImAxis_X1, ImPlotScale_Log10);
  ImPlot::SetupAxisScale(ImAxis_Y1, ImPlotScale_Log10);
  ImPlot::SetupAxesLimits(least_intensity, most_intensity,
                          std::min(bytes, slowest) * least_intensity / 2, 3 * peak,
                          ImPlotCond_Always);
  constexpr std::array ticks{0.1, 1.0, 10.0};
  ImPlot::SetupAxisTicks(ImAxis_X1, ticks.data(), ticks.size());
  ImPlot::SetupLegend(ImPlotLocation_SouthEast);

  const std::array intensities{least_intensity, peak / bytes,
                               std::max(most_intensity, peak / bytes)};
  const std::array rates{least_intensity * bytes, peak, peak};
  ImPlot::SetNextLineStyle(ImGui::GetStyleColorVec4(ImGuiCol_TextDisabled), ui::em(0.13F));
  ImPlot::PlotLine("Ceilings", intensities.data(), rates.data(), 3);
  if (pinned) draw_point("Pinned", *pinned, ImPlotMarker_Square, palette::goal);
  if (reading.measured) draw_point("Now", reading, ImPlotMarker_Circle, palette::accent);
  ImPlot::EndPlot();
  ui::tooltip(
      "The slope is what memory allows, and the flat part what arithmetic does. A point far under "
      "both is held back by something else, such as the launch. A multiply-add is one operation, "
      "or two FLOPs.");
}

}  // namespace kinescope
