#include <implot.h>

#include "app/panels/collision_panel.hpp"
#include "app/panels/curve.hpp"
#include "app/panels/playhead.hpp"
#include "app/ui/formats.hpp"
#include "app/ui/plot.hpp"
#include "app/view/palette.hpp"

namespace kinescope {

void draw_clearance_plot(Workbench& bench, Inspector& inspector) {
  ui::text("Clearance");
  ImGui::SameLine();
  ui::dim_text("mm");
  const std::optional<ClearanceCurve>& curve = inspector.clearance_curve();
  if (!curve) return;
  std::vector<double> millimetres;
  size_t least = 0;
  for (const double clearance : curve->clearances) {
    millimetres.push_back(1e3 * clearance);
    if (millimetres.back() < millimetres[least] || std::isnan(millimetres[least]))
      least = millimetres.size() - 1;
  }
  if (std::isnan(millimetres[least])) return ui::note("No pair is checked.");
  ImGui::SameLine(0, ui::em(1.2F));
  const std::optional<Impact>& impact = bench.timed().impact;
  if (impact) {
    ui::coloured_text(ui::colour(palette::alarm),
                      formatted("First collides at {:.2f} s", impact->time));
  } else {
    ui::dim_text(formatted("Least: {} at {:.2f} s", ui::millimetres_text(curve->clearances[least]),
                           curve->times[least]));
  }

  const float width = ImGui::GetContentRegionAvail().x;
  if (!ui::begin_plot("##clearance")) return;
  // The curve may still be the one from before an edit.
  const double duration = curve->times.back();
  const ui::Range range = plot_range(millimetres);
  ImPlot::SetupAxesLimits(0, duration, range.low, range.high, ImPlotCond_Always);
  ui::set_up_time_ticks({0, duration}, width);
  std::vector<double> overlaps = millimetres;
  for (double& depth : overlaps) depth = depth < 0 ? depth : 0;
  ImPlot::SetNextFillStyle(ui::colour(palette::alarm), 0.6F);
  ImPlot::PlotShaded("##overlap", curve->times.data(), overlaps.data(), overlaps.size());
  draw_limit_line(0, ui::colour(palette::alarm));
  ImPlot::SetNextLineStyle(ui::colour(palette::accent));
  ImPlot::PlotLine("##curve", curve->times.data(), millimetres.data(), millimetres.size());
  draw_playhead(bench.playback, duration);
  if (ImPlot::IsPlotHovered() && ImGui::IsMouseDown(ImGuiMouseButton_Left))
    bench.playback.seek(ImPlot::GetPlotMousePos().x / duration);
  ImPlot::EndPlot();
  ui::mark("Clearance plot");
}

}  // namespace kinescope
