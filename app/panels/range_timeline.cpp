#include "app/panels/range_timeline.hpp"

#include <implot.h>

#include <algorithm>
#include <utility>

#include "app/ui/formats.hpp"
#include "app/ui/plot.hpp"

namespace kinescope {
namespace {

/// Each lane's first row, and after them all the number of rows.
struct TimelineRows {
  std::map<std::string_view, int> first;
  int count = 0;
};

TimelineRows rows_for(std::span<const profiler::Event> events) {
  std::map<const char*, int> depths;
  for (const profiler::Event& event : events)
    depths[event.lane] = std::max(depths[event.lane], event.depth + 1);
  TimelineRows rows{{depths.begin(), depths.end()}};
  for (auto& [lane, row] : rows.first) rows.count += std::exchange(row, rows.count);
  return rows;
}

void set_up_axes(const TimelineRows& rows, ui::Range& view) {
  std::vector<double> places;
  std::vector<const char*> labels;
  for (const auto& [lane, row] : rows.first) {
    places.push_back(row + 0.5);
    labels.push_back(lane.data());
  }
  ImPlot::SetupAxisLinks(ImAxis_X1, &view.low, &view.high);
  ImPlot::SetupAxisZoomConstraints(ImAxis_X1, 1e-6, 1e3);
  ImPlot::SetupAxisFormat(ImAxis_X1, "%.8g s");
  ImPlot::SetupAxis(ImAxis_Y1, nullptr, ImPlotAxisFlags_Invert | ImPlotAxisFlags_NoGridLines);
  ImPlot::SetupAxisLimits(ImAxis_Y1, 0, std::max(rows.count, 6), ImPlotCond_Always);
  ImPlot::SetupAxisTicks(ImAxis_Y1, places.data(), places.size(), labels.data());
}

}  // namespace

ImVec4 colour_of(profiler::Domain domain) {
  constexpr std::array series{2, 1, 6, 4, 5, 0};
  return ui::series_colour(series[static_cast<size_t>(domain)]);
}

const profiler::Event* draw_range_timeline(std::span<const profiler::Event> events, ui::Range& view,
                                           float height) {
  if (!ui::begin_plot("##ranges", 0, height)) return nullptr;
  const TimelineRows rows = rows_for(events);
  set_up_axes(rows, view);
  ImPlot::PushPlotClipRect();
  ImDrawList& list = *ImPlot::GetPlotDrawList();
  const ImPlotRange shown = ImPlot::GetPlotLimits().X;
  const profiler::Event* hovered = nullptr;
  std::vector<float> last_drawn(rows.count, -1);
  for (const profiler::Event& event : events) {
    const double end = event.start + event.seconds;
    if (end < shown.Min || event.start > shown.Max) continue;
    const int row = rows.first.at(event.lane) + event.depth;
    const ImVec2 low = ImPlot::PlotToPixels(std::max(event.start, shown.Min), row + 0.05);
    ImVec2 high = ImPlot::PlotToPixels(std::min(end, shown.Max), row + 0.95);
    // Zoomed out, thousands share a pixel.
    if (std::exchange(last_drawn[row], std::floor(high.x)) == std::floor(high.x)) continue;
    high.x = std::max(high.x, low.x + 1);
    list.AddRectFilled(low, high, ImGui::GetColorU32(colour_of(event.domain)));
    if (high.x - low.x > ui::em(1.5F)) {
      const float size = std::min(ui::em(0.9F), high.y - low.y);
      const ImVec4 clip(low.x, low.y, high.x - 2, high.y);
      list.AddText(nullptr, size, {low.x + 3, (low.y + high.y - size) / 2}, IM_COL32_BLACK,
                   event.name, nullptr, 0, &clip);
    }
    if (ImPlot::IsPlotHovered() &&
        ImGui::IsMouseHoveringRect({low.x - 1, low.y}, {high.x + 1, high.y}))
      hovered = &event;
  }
  ImPlot::PopPlotClipRect();
  if (hovered != nullptr)
    ImGui::SetTooltip("%s\n%s", hovered->name, ui::time_text(hovered->seconds).c_str());
  ImPlot::EndPlot();
  ui::mark("Range timeline");
  return ImGui::IsMouseClicked(ImGuiMouseButton_Left) ? hovered : nullptr;
}

}  // namespace kinescope
