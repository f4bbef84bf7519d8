#include "app/panels/control_panel.hpp"

#include <implot.h>

#include "app/panels/curve.hpp"
#include "app/panels/playhead.hpp"
#include "app/panels/trajectory_panel.hpp"
#include "app/ui/formats.hpp"
#include "app/ui/plot.hpp"
#include "app/view/palette.hpp"
#include "app/workbench/optimiser.hpp"
#include "engine/control/control_demos.hpp"
#include "engine/control/control_problem.hpp"
#include "engine/io/text.hpp"
#include "engine/motion/trajectory_file.hpp"

namespace kinescope {
namespace {

void draw_control_demos(Workbench& bench) {
  ui::ButtonRow row(control_demos().size());
  for (const Demo& demo : control_demos()) {
    if (row.button((capitalised(demo.name) + " demo").c_str(), true, demo.summary))
      bench.open_demo(demo);
  }
}

bool draw_count(const char* name, size_t& count, ui::Range range, const char* help) {
  ui::cell_label(name);
  double value = count;
  const bool is_edited = ui::number(name, value, range, 0.25F, "%.0f");
  if (is_edited) count = value;
  ui::tooltip(help);
  return is_edited;
}

void draw_settings(ControlSetup& setup, Optimiser& optimiser) {
  if (!ImGui::BeginTable("settings", 2, ImGuiTableFlags_SizingStretchSame)) return;
  const Optimiser::Sighting* seen = optimiser.sighting();
  double duration = setup.duration.value_or(
      std::max(seen ? seen->result.duration : 0, ControlSetup::usual_duration));
  ui::cell_label("Duration");
  if (ui::number("Duration", duration, {least_control_duration, most_control_duration}, 0.01F,
                 "%.3g s"))
    setup.duration = duration;
  ui::tooltip("Until it is set, it grows to what a quintic move needs.");
  if (size_t steps = setup.steps.value_or(ControlSetup::usual_steps);
      draw_count("Steps", steps, {3, most_control_steps}, "Each has its own torques."))
    setup.steps = steps;
  draw_count("Guesses", setup.guesses, {1, most_guesses},
             "Optimised side by side. The cheapest is shown.");
  draw_count("Iterations", setup.most_iterations, {1, most_control_iterations}, "The most.");
  ImGui::EndTable();
  ui::checkbox("Second order (DDP)", setup.second_order);
  ui::tooltip("Adds the dynamics' second derivatives: fewer iterations, each slower.");
}

void draw_weights(ControlWeights& weights) {
  ui::heading("Weights");
  if (!ImGui::BeginTable("weights", 2, ImGuiTableFlags_SizingStretchSame)) return;
  for (const WeightKind& kind : weight_kinds()) {
    ui::cell_label(kind.title);
    double& weight = weights.*kind.member;
    ui::number(formatted("{} weight", kind.title), weight, {0, most_control_weight},
               std::max(0.02 * weight, 1e-4), "%.4g");
    ui::tooltip(formatted("{}.", kind.help));
  }
  ImGui::EndTable();
}

void draw_verdict(const Optimiser& optimiser) {
  const Optimiser::Sighting* seen = optimiser.sighting();
  if (!optimiser.is_finished()) {
    return ui::note(optimiser.is_stopped() && !optimiser.is_running() ? "Stopped."
                    : seen && !seen->result.costs.empty()
                        ? formatted("Iteration {}…", seen->result.costs.size())
                        : "Preparing…");
  }
  const ControlResult& result = seen->result;
  if (!result.failure.empty()) return ui::problem(result.failure);
  ui::note(formatted("Converged in {} iterations of {} ({}).", result.costs.size(),
                     ui::time_text(result.iterating_seconds / result.costs.size()),
                     result.device == Device::cpu ? "CPU" : "GPU"),
           ui::colour(palette::start));
  ui::mark("Converged");
  for (const std::string& violation : result.violations) ui::problem(violation);
}

/// They get the room that they need, but not while a slider below is dragged, as it would move.
void draw_remarks(const Optimiser& optimiser) {
  float& height = *ImGui::GetStateStorage()->GetFloatRef(ImGui::GetID("remarks' height"));
  ImGui::BeginChild("remarks", {0, std::max(height, 3 * ImGui::GetTextLineHeightWithSpacing())});
  draw_verdict(optimiser);
  if (optimiser.is_finished()) {
    for (const std::string& note : optimiser.sighting()->result.notes) ui::note(note);
    if (ImGui::GetCursorPosY() <= ImGui::GetWindowHeight()) ui::mark("Last remark");
    if (!ImGui::IsAnyItemActive()) height = std::ceil(ImGui::GetCursorPosY());
  }
  ImGui::EndChild();
}

void draw_export(Optimiser& optimiser, bool is_asked) {
  static ui::FileDialog dialog("Export the result", ui::FileDialog::Purpose::save,
                               trajectory_extensions());
  static ExportOptions options;
  if (is_asked) {
    options = {};
    dialog.show("optimised.csv");
  }
  const auto path = dialog.draw([&] {
    if (!optimiser.is_finished()) return false;
    const std::vector<std::string>& violations = optimiser.sighting()->result.violations;
    for (const std::string& violation : violations) ui::problem(violation);
    if (!violations.empty()) ui::checkbox("Export it anyway", options.ignore_limits);
    return violations.empty() || options.ignore_limits;
  });
  if (path) optimiser.export_to(*path, options);
}

void draw_actions(Workbench& bench, Optimiser& optimiser) {
  const ControlResult* result = optimiser.is_finished() ? &optimiser.sighting()->result : nullptr;
  ui::ButtonRow row(4);
  if (row.button("Stop", !optimiser.is_stopped(), "Edits then start nothing.")) optimiser.stop();
  if (row.button("Restart", true, "From the first guess.")) optimiser.restart();
  if (bench.workspace.log) {
    if (row.button("Edit goal", true, "Shows the start and the goal, with their handles."))
      bench.workspace.log.reset();
  } else if (row.button("Replay", result && result->log, "Plays the result, as a log.")) {
    optimiser.play();
  }
  draw_export(optimiser, row.button("Export…", result && result->failure.empty(),
                                    "The result, as a trajectory file."));
}

void draw_cost_plot(const ControlResult& result) {
  std::vector<double> costs = result.costs;
  for (double& cost : costs) cost = std::max(cost, 1e-12);
  ui::text("Cost");
  ImGui::SameLine();
  ui::dim_text(formatted("{:.5g}, by iteration", result.costs.back()));
  ui::tooltip("It jumps where the limits, which start soft, are made harder.");
  const float width = ImGui::GetContentRegionAvail().x;
  if (!ui::begin_plot("##cost")) return;

  double low = costs.back(), high = low;
  for (const double cost : costs) {
    low = std::min(low, cost);
    high = std::max(high, cost);
  }
  const bool is_wide = high > 20 * low;
  if (is_wide) ImPlot::SetupAxisScale(ImAxis_Y1, ImPlotScale_Log10);
  const ui::Range range = is_wide ? ui::Range{low / 2, 2 * high} : ui::Range{0, 1.07 * high};
  const double last = std::max<double>(costs.size() + 1, 10);
  ImPlot::SetupAxesLimits(0, last, range.low, range.high, ImPlotCond_Always);
  ui::set_up_count_ticks(last, width);
  ImPlot::SetNextLineStyle(ui::colour(palette::accent));
  if (costs.size() < 40) ImPlot::SetNextMarkerStyle(ImPlotMarker_Circle, ui::em(0.13F));
  ImPlot::PlotLine("##costs", costs.data(), costs.size(), 1, 1);
  ImPlot::EndPlot();
  ui::mark("Cost plot");
}

/// Torques are drawn as shares of their limits, if every joint has one.
void draw_motion_plot(Workbench& bench, const Log& log, Quantity quantity, bool has_playhead) {
  const size_t rows = log.time.size();
  const Curves all{log.time, {log.q, rows}, {log.v, rows}, {}, {log.effort, rows}};
  const std::vector<Limits> limits = bench.workspace.limits();
  const auto effort_of = [&](const Dial& dial) { return limits[dial.coordinate.index].effort; };
  const bool has_shares =
      quantity == Quantity::torque && std::ranges::all_of(bench.dials(), [&](const Dial& dial) {
        return effort_of(dial) < unlimited;
      });
  const float width = ImGui::GetContentRegionAvail().x;
  const ui::Range time{0, log.time.back()};
  std::vector<Curve> curves;
  std::vector<double> extremes;
  std::set<std::string, std::greater<>> units;
  for (const Dial& dial : bench.dials()) {
    Curve& curve =
        curves.emplace_back(bench, all, all.of(quantity), dial, quantity, time, 3 * width);
    const double scale = has_shares ? 100 / effort_of(dial) : 1;
    for (double& value : curve.values) value *= scale;
    extremes.insert(extremes.end(), {scale * curve.extremes.low, scale * curve.extremes.high});
    units.insert(shown_unit(bench, quantity, dial.coordinate.is_length).name);
  }
  ui::text(capitalised(to_string(quantity)));
  ImGui::SameLine();
  ui::dim_text(has_shares ? "% of each limit" : join(units));

  if (!ui::begin_plot("##motion")) return;
  const ui::Range range = plot_range(extremes);
  ImPlot::SetupAxesLimits(time.low, time.high, range.low, range.high, ImPlotCond_Always);
  ui::set_up_time_ticks(time, width);
  for (const double limit : {-100, 100}) {
    if (has_shares) draw_limit_line(limit, ui::colour(palette::alarm));
  }
  for (size_t i = 0; i < curves.size(); ++i) {
    const Dial& dial = bench.dials()[i];
    ImVec4 ink = ui::series_colour(dial.coordinate.index);
    if (bench.selected && bench.selected != dial.link) ink.w = 0.25F;
    curves[i].plot(ink);
  }
  if (has_playhead) draw_playhead(bench.playback, time.high);
  ImPlot::EndPlot();
  ui::mark(formatted("Optimised {} plot", to_string(quantity)));
}

}  // namespace

void draw_control_panel(Workbench& bench, Tools& tools) {
  Optimiser& optimiser = *tools.optimiser;
  optimiser.follow();
  draw_control_demos(bench);
  draw_settings(bench.workspace.control, optimiser);
  draw_weights(bench.workspace.control.weights);
  draw_actions(bench, optimiser);
  draw_remarks(optimiser);
  ImGui::Separator();
  if (!bench.dials().empty()) draw_joint_sliders(bench, tools.designer);
}

void draw_control_plots(Workbench& bench, Optimiser& optimiser) {
  const Optimiser::Sighting* seen = optimiser.sighting();
  if (seen == nullptr || !seen->result.log) return ui::note("There is no trajectory to plot.");
  const auto motion = [&](Quantity quantity) {
    return ui::Column{1, [&, quantity] {
                        draw_motion_plot(bench, *seen->result.log, quantity,
                                         optimiser.is_playing());
                      }};
  };
  ui::columns({{1.2F, [&] { draw_cost_plot(seen->result); }},
               motion(Quantity::position),
               motion(Quantity::velocity),
               motion(Quantity::torque)});
}

void draw_control_marks(const Optimiser& optimiser, const Projection& projection) {
  const Optimiser::Sighting* seen = optimiser.sighting();
  if (seen == nullptr || seen->trails.empty()) return;
  const Pen pen(projection);
  for (size_t i = 0; i < seen->trails.size(); ++i) {
    const Optimiser::Trail& trail = seen->trails[i];
    const bool is_latest = i + 1 == seen->trails.size();
    const auto at = [&](double share) { return trail[std::lround(share * (trail.size() - 1))]; };
    pen.curve(
        std::min<int>(trail.size() - 1, 400), at,
        ui::colour(palette::ramp_colour((i + 1.F) / seen->trails.size()), is_latest ? 1 : 0.55F),
        is_latest ? 0.16F : 0.07F);
    if (is_latest) pen.mark("Optimised trail", at(0.5));
  }
}

}  // namespace kinescope
