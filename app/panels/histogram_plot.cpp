#include "app/panels/histogram_plot.hpp"

#include <implot.h>

#include <algorithm>

#include "app/ui/widgets.hpp"
#include "app/view/palette.hpp"

namespace kinescope {
namespace {

void draw_bars(const Exhibit& exhibit, const ui::Area& area) {
  int most = 0;
  for (const Exhibit::Histogram& counts : exhibit.histograms)
    most = std::max(most, std::ranges::max(counts));
  ImDrawList& list = *ImGui::GetWindowDrawList();
  for (int channel = 0; const Exhibit::Histogram& counts : exhibit.histograms) {
    for (size_t bin = 0; bin < counts.size(); ++bin) {
      if (counts[bin] == 0) continue;
      const auto edge = [&](size_t which) {
        return std::round(std::lerp(area.low.x, area.high.x, 1.F * which / counts.size()));
      };
      const float top = std::lerp(area.high.y - 1, area.low.y, std::sqrt(1.F * counts[bin] / most));
      const ImVec4 ink = exhibit.histograms.size() > 1 ? ui::colour(palette::axis(channel), 0.5F)
                         : exhibit.amount == Amount::level
                             ? ImVec4(0.75F, 0.77F, 0.8F, 1)
                             : ui::colour(palette::ramp_colour((bin + 0.5F) / counts.size()));
      list.AddRectFilled({edge(bin), top}, {edge(bin + 1), area.high.y}, ImGui::GetColorU32(ink));
    }
    ++channel;
  }
}

}  // namespace

void draw_histogram(const Exhibit& exhibit, const ui::Area& area) {
  const ui::Area plot{area.low, {area.high.x, area.high.y - ImGui::GetTextLineHeight()}};
  if (exhibit.histograms.empty() || plot.high.y <= plot.low.y) return;
  ImDrawList& list = *ImGui::GetWindowDrawList();
  list.AddRectFilled({plot.low.x, plot.low.y}, {plot.high.x, plot.high.y},
                     ImGui::GetColorU32(ImPlot::GetStyle().Colors[ImPlotCol_PlotBg]));
  draw_bars(exhibit, plot);

  const auto write = [&](const std::string& words, float share) {
    const float left =
        std::lerp(area.low.x, area.high.x - ImGui::CalcTextSize(words.c_str()).x, share);
    list.AddText({std::round(left), plot.high.y}, ImGui::GetColorU32(ImGuiCol_TextDisabled),
                 words.c_str());
  };
  const std::string_view unit = unit_of(exhibit.amount);
  write(formatted("{:.4g}", exhibit.limits.low), 0);
  write(formatted("{}{}{}", to_string(exhibit.amount), unit.empty() ? "" : ", ", unit), 0.5F);
  write(formatted("{:.4g}", exhibit.limits.high), 1);
}

}  // namespace kinescope
