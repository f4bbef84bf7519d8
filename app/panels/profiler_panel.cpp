#include "app/panels/profiler_panel.hpp"

#include <implot.h>

#include "app/panels/range_timeline.hpp"
#include "app/ui/formats.hpp"
#include "app/ui/plot.hpp"
#include "engine/profiling/trace_file.hpp"
#include "kernels/runtime/error.hpp"

namespace kinescope {

constexpr double kept_seconds = 5;

/// A timeline that scrolled at every frame could not be read.
void ProfilerPanel::take_snapshot() {
  constexpr double interval = 0.4;
  constexpr size_t few = 200;
  if (profiler::now() < snapshot_time_ + interval && events_.size() > few) return;
  snapshot_time_ = profiler::now();
  events_ = profiler::events(snapshot_time_ - kept_seconds);
  statistics_ = statistics_of(events_);

  // The view holds the last few whole frames.
  std::vector<profiler::Event> frames;
  std::ranges::copy_if(events_, std::back_inserter(frames), [](const profiler::Event& event) {
    return event.name == std::string_view("frame");
  });
  if (frames.empty()) return;
  view_ = {frames[frames.size() - std::min<size_t>(frames.size(), 3)].start,
           frames.back().start + frames.back().seconds};
}

void ProfilerPanel::draw_toolbar(Workbench& bench) {
  if (ui::button(is_paused_ ? "Resume" : "Pause", true, ui::em(5))) is_paused_ = !is_paused_;
  ui::tooltip("Holds the picture still, to be read. The recording goes on.");
  ImGui::SameLine();
  if (ui::button("Save trace…")) dialog_.show("trace.json");
  ui::tooltip("As JSON that Perfetto opens.");
  ImGui::SameLine();
  if (ui::button(is_capturing_ ? "Stop Nsight capture" : "Start Nsight capture",
                 bench.device() == Device::cuda)) {
    try {
      is_capturing_ ? profiler::stop_capture() : profiler::start_capture();
      is_capturing_ = !is_capturing_;
    } catch (const Error& error) {
      bench.messages.report(error.what());
    }
  }
  ui::tooltip(
      "For `nsys profile --capture-range=cudaProfilerApi`, or `ncu --profile-from-start off`.");
  ImGui::SameLine();
  ui::dim_text(formatted("The last {} s. Zooming or dragging pauses.", kept_seconds));
}

void ProfilerPanel::draw_table() {
  if (!ImGui::BeginTable(
          "ranges", 7,
          ImGuiTableFlags_ScrollY | ImGuiTableFlags_RowBg | ImGuiTableFlags_SizingFixedFit))
    return;
  ImGui::TableSetupScrollFreeze(0, 1);
  ImGui::TableSetupColumn("Range", ImGuiTableColumnFlags_WidthStretch, 1.6F);
  ImGui::TableSetupColumn("Lane", ImGuiTableColumnFlags_WidthStretch, 1);
  for (const char* name : {"Count", "Median", "Least", "Most", "Total"})
    ImGui::TableSetupColumn(name, ImGuiTableColumnFlags_WidthFixed, ui::em(3.8F));
  ImGui::TableHeadersRow();
  for (const RangeStatistics& range : statistics_) {
    const std::pair key(range.lane, range.name);
    ImGui::TableNextColumn();
    ImGui::PushID(range.lane.c_str());
    ui::swatch(colour_of(range.domain));
    if (ui::selectable(range.name, key == chosen_, ImGuiSelectableFlags_SpanAllColumns))
      chosen_ = key;
    ui::tooltip("Click for a histogram of its times.");
    ImGui::PopID();
    for (const std::string& cell :
         {range.lane, std::to_string(range.seconds.size()), ui::time_text(range.spread.median),
          ui::time_text(range.spread.least), ui::time_text(range.spread.most),
          ui::time_text(range.total())}) {
      ImGui::TableNextColumn();
      ui::text(cell);
    }
  }
  ImGui::EndTable();
}

void ProfilerPanel::draw_histogram() const {
  const auto range = std::ranges::find(
      statistics_, chosen_, [](const RangeStatistics& of) { return std::pair(of.lane, of.name); });
  if (range == statistics_.end()) return;

  const bool is_long = range->spread.most > 2e-3;
  ui::fitted_text(formatted("{} on {}, in {}", range->name, range->lane, is_long ? "ms" : "µs"));
  if (!ui::begin_plot("##histogram")) return;
  const double scale = is_long ? 1e3 : 1e6;
  std::vector<double> times = range->seconds;
  for (double& time : times) time *= scale;
  const ImPlotRange span(0.95 * scale * range->spread.least,
                         1.05 * scale * range->spread.most + 0.01);
  ImPlot::SetupAxes(nullptr, nullptr, 0, ImPlotAxisFlags_AutoFit | ImPlotAxisFlags_NoTickLabels);
  ImPlot::SetupAxisLimits(ImAxis_X1, span.Min, span.Max, ImPlotCond_Always);
  ImPlot::SetNextFillStyle(colour_of(range->domain));
  ImPlot::PlotHistogram("##times", times.data(), times.size(), 40, 1, span);
  ImPlot::EndPlot();
}

void ProfilerPanel::draw(Workbench& bench) {
  draw_toolbar(bench);
  if (!is_paused_) {
    profiler::start_recording();
    take_snapshot();
    bench.wants_refreshing = true;
  }
  const ui::Range before = view_;
  if (const auto* clicked =
          draw_range_timeline(events_, view_, 0.45F * ImGui::GetContentRegionAvail().y)) {
    chosen_ = {clicked->lane, clicked->name};
  }
  if (ImGui::IsItemHovered() && (view_.low != before.low || view_.high != before.high))
    is_paused_ = true;
  ui::columns({{2, [&] { draw_table(); }}, {1, [&] { draw_histogram(); }}});

  if (const auto path = dialog_.draw()) {
    bench.write(*path, [events = is_paused_ ? events_ : profiler::events()](const auto& file) {
      write_trace(file, events);
    });
  }
}

}  // namespace kinescope
