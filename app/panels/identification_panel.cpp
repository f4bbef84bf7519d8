#include "app/panels/identification_panel.hpp"

#include <implot.h>
#include <implot_internal.h>

#include "app/panels/curve.hpp"
#include "app/panels/playhead.hpp"
#include "app/ui/formats.hpp"
#include "app/ui/plot.hpp"
#include "app/view/palette.hpp"
#include "app/workbench/identifier.hpp"
#include "engine/motion/workspace_edits.hpp"

namespace kinescope {
namespace {

constexpr float identify_label_ems = 3.5F;

void draw_log(Workbench& bench, Identifier& identifier) {
  if (const Log* log = bench.workspace.log.get()) {
    ui::fact(
        "Log",
        formatted("{}, {} rows", log->path.empty() ? "Simulated" : log->path.filename().string(),
                  ui::count_text(log->time.size())),
        ui::em(identify_label_ems));
  }
  ui::ButtonRow row(2);
  if (row.button("Open a log…", true, "Positions and torques over time."))
    identifier.log_dialog.show();
  if (row.button("Try an example", true,
                 "A simulated, noisy log of a robot that differs from this one."))
    identifier.open_example();

  ui::label("Find", ui::em(identify_label_ems));
  if (ui::radio_button("Whole robot", !identifier.options.payload_only))
    identifier.seek_payload(false);
  ui::tooltip("Every link's inertia, and every joint's friction.");
  ImGui::SameLine();
  if (ui::radio_button("Payload", identifier.options.payload_only)) identifier.seek_payload(true);
  ui::tooltip("Only what the tool carries. The robot's own inertias are taken as right.");
  ImGui::SameLine();
  ui::checkbox("Rotors", identifier.options.rotors);
  ui::tooltip("Find rotor inertias even if the log does not clearly show them.");
}

void draw_estimate(Workbench& bench, const Estimate& estimate) {
  const auto dim = ImGui::GetStyleColorVec4(ImGuiCol_TextDisabled);
  const auto standing = static_cast<size_t>(estimate.standing);
  const std::string value = std::array<std::string, 3>{amount_text(estimate), "only in combination",
                                                       "undetermined"}[standing];
  // Each row is a table, so that a name has all the room that its own value leaves.
  if (!ImGui::BeginTable(estimate.name.c_str(), 2, ImGuiTableFlags_NoSavedSettings)) return;
  ImGui::TableSetupColumn("Name", ImGuiTableColumnFlags_WidthStretch);
  ImGui::TableSetupColumn("Value", ImGuiTableColumnFlags_WidthFixed,
                          ImGui::CalcTextSize(value.c_str()).x);
  ImGui::TableNextColumn();
  ui::swatch(std::array{ui::colour(palette::start), ui::colour(palette::goal), dim}[standing]);
  std::string name = estimate.name + (estimate.terms.size() > 1 ? " +…" : "");
  if (estimate.terms.size() > 1 &&
      ImGui::CalcTextSize(name.c_str()).x > ImGui::GetContentRegionAvail().x)
    name = estimate.name + " +";
  ui::fitted_text(name);
  ui::mark(estimate.name);
  if (ImGui::IsItemClicked()) bench.selected = estimate.link;
  if (estimate.terms.size() > 1) ui::tooltip(formula_of(estimate));
  ImGui::TableNextColumn();
  estimate.standing == Standing::determined ? ui::text(value) : ui::dim_text(value);
  ui::tooltip(
      formatted("Was {:.4g} {}.\nIs {}.", estimate.model, estimate.unit, amount_text(estimate)));
  ImGui::EndTable();
}

void draw_estimates(Workbench& bench, Identifier& identifier, const Identification& found) {
  if (ui::radio_button("Base parameters", !identifier.lists_all)) identifier.lists_all = false;
  ui::tooltip("The combinations of parameters that the torques depend on.");
  ImGui::SameLine();
  if (ui::radio_button("Each parameter", identifier.lists_all)) identifier.lists_all = true;
  ui::tooltip("Every parameter, and whether the log determines it.");

  const std::vector<Estimate>& estimates =
      identifier.lists_all ? found.parameters : found.base_parameters;
  const float height = std::max(ImGui::GetContentRegionAvail().y, ui::em(9));
  if (ImGui::BeginChild("estimates", {0, height})) {
    ImGui::PushStyleVar(ImGuiStyleVar_ItemSpacing, {ImGui::GetStyle().ItemSpacing.x, 0});
    ImGuiListClipper clipper;
    for (clipper.Begin(estimates.size()); clipper.Step();) {
      for (int i = clipper.DisplayStart; i < clipper.DisplayEnd; ++i)
        draw_estimate(bench, estimates[i]);
    }
    ImGui::PopStyleVar();
  }
  ImGui::EndChild();
}

void draw_verdict(Workbench& bench, Identifier& identifier, const Identification& found) {
  ui::note(summary_of(found), ImGui::GetStyleColorVec4(ImGuiCol_Text));
  for (const std::string& warning : found.warnings) ui::note(warning, ui::colour(palette::goal));
  for (const std::string& note : found.notes) ui::note(note);
  const float half = (ImGui::GetContentRegionAvail().x - ImGui::GetStyle().ItemSpacing.x) / 2;
  if (ui::primary_button(identifier.is_applied() ? "Applied" : "Apply", !identifier.is_applied(),
                         half))
    identifier.apply();
  ui::tooltip("Use what was found in this workspace. Undo takes it back.");
  ImGui::SameLine();
  if (ui::button("Write URDF…", true, -FLT_MIN))
    identifier.urdf_dialog.show(bench.robot().path.stem().string() + "_identified.urdf");
  ui::tooltip("A copy of the robot's file, with what was found.");
}

void draw_state(Workbench& bench, Identifier& identifier) {
  if (const std::optional<double> share = identifier.progress()) {
    ImGui::ProgressBar(*share, {-ui::em(5), 0});
    ImGui::SameLine();
    if (ui::button("Stop", true, -FLT_MIN)) identifier.stop();
  } else if (const Identification* found = identifier.found()) {
    draw_verdict(bench, identifier, *found);
  } else if (const Identifier::Outcome* outcome = identifier.outcome()) {
    ui::problem(outcome->problem);
    if (ui::button("Try again")) identifier.try_again();
  } else if (!bench.workspace.log) {
    ui::note(
        "A log of motion and torque shows the robot's inertias and friction, or what its tool "
        "carries. "
        "Each joint should go back and forth at its own changing pace.");
  }
}

void draw_joints(Identifier& identifier, const Identification& found) {
  if (!ImGui::BeginTable("joints", 3, ImGuiTableFlags_ScrollY | ImGuiTableFlags_SizingStretchSame))
    return;
  ImGui::TableSetupColumn("RMS torque error");
  for (const char* name : {"Before", "After"})
    ImGui::TableSetupColumn(name, ImGuiTableColumnFlags_WidthFixed, ui::em(3.8F));
  ImGui::TableSetupScrollFreeze(0, 1);
  ImGui::TableHeadersRow();
  for (size_t i = 0; const JointFit& joint : found.joints) {
    ImGui::TableNextColumn();
    if (ui::selectable(joint.coordinate.name, i == identifier.plotted,
                       ImGuiSelectableFlags_SpanAllColumns))
      identifier.plotted = i;
    ui::tooltip("Plot this joint's torques.");
    for (const double error : {joint.before, joint.after}) {
      ImGui::TableNextColumn();
      ui::text(formatted("{:.3g}", error));
    }
    ++i;
  }
  ImGui::EndTable();
}

void draw_torques(Workbench& bench, const Identifier::Outcome& outcome,
                  const Coordinate& coordinate) {
  struct Line {
    const char* name;
    const Series& series;
    ImVec4 ink;
    float weight;
  };
  // The measured line is the widest, so that it shows round a prediction that matches it.
  const std::array<Line, 3> lines{{{"Measured", outcome.measured, {1, 1, 1, 0.75F}, 3.5F},
                                   {"Before", outcome.before, ui::colour(palette::goal), 1},
                                   {"After", outcome.after, ui::colour(palette::accent), 1.5F}}};
  const Identification& found = *outcome.found;
  ui::text(coordinate.name);
  ImGui::SameLine();
  ui::dim_text(unit_of(Quantity::torque, coordinate.is_length) +
               (found.cutoff > 0 ? formatted(", to {:.2g} Hz", found.cutoff) : ""));
  std::vector<double> extremes;
  for (const Line& line : lines) {
    ImGui::SameLine(0, ui::em(1.2F));
    ui::swatch(line.ink);
    ui::text(line.name);
    const auto [low, high] = line.series.extremes(coordinate.index);
    extremes.insert(extremes.end(), {low, high});
  }

  const float width = ImGui::GetContentRegionAvail().x;
  const double duration = bench.timed().duration();
  if (!ui::begin_plot(formatted("##{}", duration).c_str())) return;
  const ui::Range range = plot_range(extremes);
  ImPlot::SetupAxisLimits(ImAxis_X1, 0, duration);
  ImPlot::SetupAxisLimitsConstraints(ImAxis_X1, 0, duration);
  ImPlot::SetupAxisLimits(ImAxis_Y1, range.low, range.high, ImPlotCond_Always);
  // Asking for the limits would end the setup, so the ticks go by the last frame's.
  const ImPlotRange last = ImPlot::GetCurrentPlot()->Axes[ImAxis_X1].Range;
  ui::set_up_time_ticks({last.Min, last.Max}, width);
  const ImPlotRange shown = ImPlot::GetPlotLimits().X;
  const double start = found.traces.time.front();
  for (const Line& line : lines) {
    Curve curve(bench, {.time = found.traces.time}, line.series, {coordinate}, Quantity::torque,
                {shown.Min - start, shown.Max - start}, width);
    for (double& time : curve.times) time += start;
    ImPlot::PushStyleVar(ImPlotStyleVar_LineWeight, line.weight * ui::em(1) / 15);
    curve.plot(line.ink);
    ImPlot::PopStyleVar();
  }
  draw_playhead(bench.playback, duration);
  ImPlot::EndPlot();
  ui::mark("Identified torques");
}

}  // namespace

void draw_identified_values(Workbench& bench) {
  Setup& setup = bench.workspace.setup;
  if (setup.link_inertials.empty() && setup.joint_losses.empty()) return;
  if (ui::button("Restore the URDF's inertias and friction", true, -FLT_MIN)) {
    setup.joint_losses.clear();
    set_link_inertials(bench.workspace, {});
  }
  ui::tooltip(formatted("Identified values are in use for {} links and {} joints.",
                        setup.link_inertials.size(), setup.joint_losses.size()));
}

void draw_identification_panel(Workbench& bench, Tools& tools) {
  Identifier& identifier = *tools.identifier;
  draw_log(bench, identifier);
  identifier.follow();
  ImGui::Separator();
  draw_state(bench, identifier);
  draw_identified_values(bench);
  if (const Identification* found = identifier.found()) draw_estimates(bench, identifier, *found);
  if (const auto path = identifier.log_dialog.draw()) bench.open(*path, FileKind::log);
  if (const auto path = identifier.urdf_dialog.draw()) identifier.write_urdf(*path);
}

void draw_identification_plots(Workbench& bench, Identifier& identifier) {
  identifier.follow();
  const Identification* found = identifier.found();
  if (found == nullptr)
    return ui::dim_text("Measured and predicted torques appear here once a log is identified.");
  identifier.plotted = std::min(identifier.plotted, found->joints.size() - 1);
  const float room = ImGui::GetContentRegionAvail().x;
  const float table = std::min(0.35F * room, ui::em(24));
  ui::columns({{table, [&] { draw_joints(identifier, *found); }},
               {room - table, [&] {
                  draw_torques(bench, *identifier.outcome(),
                               found->joints[identifier.plotted].coordinate);
                }}});
}

}  // namespace kinescope
