#include "app/panels/plan_panel.hpp"

#include "app/panels/follower_panel.hpp"
#include "app/panels/trajectory_panel.hpp"
#include "app/panels/units.hpp"
#include "app/ui/formats.hpp"
#include "app/view/palette.hpp"
#include "app/workbench/navigator.hpp"
#include "app/workbench/scene_editor.hpp"
#include "kernels/collision/world.hpp"
namespace kinescope {
namespace {

/// A quicker search must not make the controls flicker.
bool is_slow(const Navigator& navigator) { return navigator.seconds_planning() > 0.3; }

const char* what_changed(const Workspace& before, const Workspace& now) {
  if (before.scene != now.scene) return "the scene";
  if (before.move.start != now.move.start) return "the start";
  if (before.move.goal != now.move.goal || before.planning.pose_goal != now.planning.pose_goal)
    return "the goal";
  return before.setup != now.setup ? "the robot's setup" : "a setting";
}

void draw_actions(Workbench& bench, Navigator& navigator, ExportDialog& exporter) {
  ui::checkbox("Replan on each edit", navigator.replans);
  ui::tooltip("Drag the start, the goal or an obstacle, and the plan follows.");
  ImGui::SameLine();
  if (ui::checkbox("Show the search", navigator.replay.is_shown) && navigator.replay.is_shown)
    navigator.replay_search();
  ui::tooltip("Replays it slowly in the view, as the ways that the tool would take.");

  ui::ButtonRow row(3);
  if (is_slow(navigator)) {
    if (row.button("Cancel")) navigator.cancel();
  } else if (row.button("Plan now", true, "Searches afresh, and plays what it finds.")) {
    navigator.plan();
  }
  const bool is_kept = navigator.is_kept();
  if (row.button(is_kept ? "Kept" : "Keep", navigator.is_valid() && !is_kept,
                 "Makes the plan the move, which other tabs show and the workspace saves. Undo "
                 "brings the old one back."))
    navigator.keep();
  if (row.button("Export…", navigator.is_valid(), "The plan, as a trajectory or a film (Ctrl+E)."))
    exporter.show(bench);
}

void draw_figures(const Navigator::Attempt& attempt) {
  const planning::Quality& quality = attempt.quality;
  const planning::Plan::Seconds& seconds = attempt.plan.seconds;
  if (quality.length == 0)
    return ui::note("The goal is at the start. Drag its handles or sliders, or open a demo.");
  ui::note(formatted("Takes {:.3g} s. The tool goes {:.3g} m{}.", quality.duration,
                     quality.tool_length,
                     quality.clearance < open_space
                         ? ", and the clearance is " + ui::millimetres_text(quality.clearance)
                         : ""));
  ui::tooltip(formatted(
      "{:.3g} rad long, and turns through {:.3g} rad.\nSearching took {}, improving {}, and timing "
      "and checking {}. Preparing took {} more.",
      quality.length, quality.roughness, ui::time_text(seconds.searching),
      ui::time_text(seconds.improving), ui::time_text(seconds.finishing),
      ui::time_text(seconds.preparing)));
}

/// They scroll in a room of one size, so that no slider below moves while it is dragged.
void draw_remarks(const Workbench& bench, const Navigator& navigator) {
  ImGui::BeginChild("remarks", {0, 3 * ImGui::GetTextLineHeightWithSpacing()});
  ImGui::PushTextWrapPos();
  draw_plan_verdict(bench, navigator);
  ImGui::PopTextWrapPos();
  if (const Navigator::Attempt* attempt = navigator.attempt()) {
    if (attempt->plan.is_solved()) draw_figures(*attempt);
    for (const std::string& note : attempt->plan.notes) ui::note(note);
  }
  ImGui::EndChild();
}

}  // namespace

const char* title_of(PlannerKind planner) {
  return std::array{"RRT-Connect", "Roadmap", "Potential field", "Optimiser",
                    "MPPI"}[static_cast<size_t>(planner)];
}

void draw_plan_verdict(const Workbench& bench, const Navigator& navigator) {
  const Navigator::Attempt* attempt = navigator.attempt();
  const std::optional<double> seconds = navigator.seconds_planning();
  const std::string under_way = is_slow(navigator) ? formatted("Planning for {:.1f} s…", *seconds)
                                : seconds          ? "Planning…"
                                                   : "Press Plan now.";
  if (navigator.is_live()) return ui::dim_text("Live. Drag the goal or an obstacle.");
  if (attempt == nullptr || (is_slow(navigator) && !navigator.is_stale()))
    return ui::dim_text(under_way);

  const planning::Plan& plan = attempt->plan;
  // While a drag goes on failing, the last cause is still the best guide.
  const bool keeps_failing = !plan.is_solved() && navigator.replans && !is_slow(navigator);
  if (navigator.is_stale() && !keeps_failing) {
    ui::coloured_text(ui::colour(palette::goal),
                      formatted("Stale, as {} has changed. {}",
                                what_changed(attempt->problem, bench.workspace), under_way));
    return ui::mark("Stale");
  }
  if (!plan.is_solved()) {
    ui::coloured_text(ui::colour(palette::alarm),
                      plan.why.empty() ? capitalised(to_string(plan.outcome)) + "." : plan.why);
    return ui::mark("Failed");
  }
  ui::coloured_text(ui::colour(palette::start),
                    formatted("Solved in {}, on the {}.", ui::time_text(plan.seconds.planning()),
                              plan.device == Device::cpu ? "CPU" : "GPU"));
  ui::mark("Solved");
}

void draw_plan_panel(Workbench& bench, Tools& tools, ExportDialog& exporter,
                     ui::FileDialog& request_dialog) {
  Navigator& navigator = *tools.navigator;
  if (bench.dials().empty()) {
    draw_group(bench);
    return ui::dim_text("There are no joints that move.");
  }
  draw_plan_settings(bench);
  if (bench.workspace.planning.planner == PlannerKind::mppi)
    follower_controls(bench, *tools.follower);
  if (!navigator.is_live()) {
    draw_actions(bench, navigator, exporter);
    draw_remarks(bench, navigator);
  }
  ImGui::Separator();
  ui::ButtonRow row(2);
  if (row.button("Open a request…", true, "Takes the group, start and goal from a MoveIt file."))
    request_dialog.show();
  if (row.button("Add an obstacle", true, "A ball, to drag into the way. The Scene tab has more."))
    SceneEditor(bench).add(Form::sphere);
  draw_group(bench);
  draw_plan_ends(bench, tools);
}

}  // namespace kinescope
