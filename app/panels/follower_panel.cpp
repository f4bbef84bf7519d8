#include "app/panels/follower_panel.hpp"

#include <implot.h>

#include "app/panels/curve.hpp"
#include "app/ui/formats.hpp"
#include "app/ui/plot.hpp"
#include "app/view/palette.hpp"
#include "app/view/renderer.hpp"
#include "app/workbench/follower.hpp"

namespace kinescope {
namespace {

using namespace planning;

void draw_sizes(Workbench& bench, const Follower& follower) {
  if (!ImGui::BeginTable("sizes", 2, ImGuiTableFlags_SizingStretchSame)) return;
  const MppiSizes usual =
      (follower.is_live() ? Pursuit::wanted_sizes : mppi_sizes)({}, bench.device());
  const auto field = [&](const char* name, std::optional<size_t>& given, size_t MppiSizes::* size) {
    ui::cell_label(name);
    double value = given.value_or(usual.*size);
    const ui::Range range(least_mppi_sizes.*size, most_mppi_sizes.*size);
    if (ui::number(name, value, range, std::max(value / 100, 0.25), "%.0f")) given = value;
  };
  field("Rollouts", bench.workspace.planning.rollouts, &MppiSizes::rollouts);
  ui::tooltip("In each frame. Live, it takes fewer if these would be too slow.");
  field("Horizon", bench.workspace.planning.horizon, &MppiSizes::horizon);
  ui::tooltip("The steps of each rollout. Over 50, it looks further ahead.");
  ImGui::EndTable();
}

void draw_pace(const Workbench& bench, const Follower& follower) {
  const Follower::Sighting* seen = follower.sighting();
  const std::optional<Follower::Pace> pace = follower.pace();
  if (seen == nullptr || !pace) return ui::dim_text("Preparing…");
  ui::coloured_text(
      ui::colour(palette::start),
      formatted("{:.0f} Hz on the {}, {:.1f} ms a frame", pace->frames_a_second,
                bench.device() == Device::cpu ? "CPU" : "GPU", 1e3 * pace->frame_seconds));
  ui::mark("Live rate");
  ui::dim_text(formatted("{} rollouts of {} steps, {:.1f} s ahead",
                         ui::count_text(seen->sizes.rollouts), seen->sizes.horizon,
                         seen->seconds_ahead));
}

/// `scale` gives the units shown.
void draw_plot(const Follower& follower, const char* name, const char* unit, double scale,
               double Follower::Reading::* quantity) {
  std::vector<double> times, values;
  for (const Follower::Reading& reading : follower.readings()) {
    times.push_back(reading.time);
    values.push_back(scale * reading.*quantity);
  }
  ui::text(name);
  ImGui::SameLine();
  if (quantity == &Follower::Reading::clearance && values.back() >= scale * open_space)
    return ui::dim_text("No pair is checked.");
  ui::dim_text(formatted("{:.{}f} {}", values.back(), scale > 1 ? 1 : 3, unit));

  const float width = ImGui::GetContentRegionAvail().x;
  if (!ui::begin_plot("##live")) return;
  const double end = std::max(times.back(), Follower::seconds_kept);
  const ui::Range time{end - Follower::seconds_kept, end};
  const ui::Range range = plot_range({std::ranges::min(values), std::ranges::max(values), 0.1});
  ImPlot::SetupAxesLimits(time.low, time.high, range.low, range.high, ImPlotCond_Always);
  ui::set_up_time_ticks(time, width);
  ImPlot::SetNextLineStyle(ui::colour(palette::accent));
  ImPlot::PlotLine("##curve", times.data(), values.data(), times.size());
  ImPlot::EndPlot();
  ui::mark(formatted("Live {} plot", name));
}

void draw_trail(const Pen& pen, const Pursuit::Trail& trail, ImVec4 ink, float width) {
  const int last = trail.points.size() - 1;
  pen.curve(
      last, [&](double share) { return trail.points[std::lround(share * last)]; }, ink, width);
}

}  // namespace

void follower_controls(Workbench& bench, Follower& follower) {
  draw_sizes(bench, follower);
  ui::ButtonRow row(2);
  if (follower.is_live()) {
    if (row.button("Stop")) follower.stop();
  } else if (row.button("Follow live", true,
                        "Drives the robot now, while you drag its goal and the obstacles.")) {
    follower.start();
  }
  if (row.button("Reset", follower.is_live(), "Puts the robot back at the start."))
    follower.reset();
  if (follower.is_live()) draw_pace(bench, follower);
}

void follower_plots(Workbench& /*bench*/, Follower& follower) {
  if (follower.readings().empty()) return ui::dim_text("Preparing…");
  ui::columns(
      {{1, [&] { draw_plot(follower, "To the goal", "rad", 1, &Follower::Reading::distance); }},
       {1, [&] { draw_plot(follower, "Clearance", "mm", 1e3, &Follower::Reading::clearance); }},
       {1, [&] { draw_plot(follower, "Cost", "", 1, &Follower::Reading::cost); }}});
}

Shot with_robot_driven(Shot shot, const Follower& follower) {
  if (const Follower::Sighting* seen = follower.sighting()) {
    shot.driven = seen->q;
    shot.driven_goal = seen->goal;
    shot.emphasis.touching = seen->touching;
    shot.progress = 0;
  }
  return shot;
}

void draw_rollouts(const Follower& follower, const Projection& projection) {
  const Follower::Sighting* seen = follower.sighting();
  if (seen == nullptr) return;
  const Pen pen(projection);
  // By rank, as those that collide cost so much that all the rest would have one colour.
  for (size_t i = 0; i < seen->rollouts.size(); ++i) {
    const float merit = (i + 1.F) / seen->rollouts.size();
    draw_trail(pen, seen->rollouts[i], ui::colour(palette::ramp_colour(merit), 0.3F + 0.4F * merit),
               0.08F);
  }
  draw_trail(pen, seen->plan, {1, 1, 1, 0.95F}, 0.2F);
  pen.mark("Live plan", seen->plan.points.back());
  if (!seen->remark.empty()) {
    pen.label(seen->plan.points.front(), seen->remark, ui::colour(palette::alarm));
    pen.mark("Live remark", seen->plan.points.front());
  }
}

}  // namespace kinescope
