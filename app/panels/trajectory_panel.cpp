#include "app/panels/trajectory_panel.hpp"

#include "app/panels/units.hpp"
#include "app/ui/formats.hpp"
#include "app/ui/widgets.hpp"

namespace kinescope {
namespace {

/// A number that follows the move until the user sets it, and again once "Auto" is ticked.
template <class Value>
void draw_automatic(const char* name, std::optional<Value>& chosen, double current, ui::Range range,
                    float step, const char* format, const char* help) {
  ui::label(name);
  ImGui::SetNextItemWidth(-ui::em(4.8F));
  if (ui::number(name, current, range, step, format)) chosen = current;
  ui::tooltip(help);
  ImGui::SameLine();
  bool is_automatic = !chosen;
  if (ui::checkbox(formatted("Auto##{}", name).c_str(), is_automatic)) {
    chosen = is_automatic ? std::nullopt
                          : std::optional<Value>(std::clamp(current, range.low, range.high));
  }
  ui::tooltip("Let it follow the move.");
}

void draw_timing(Workbench& bench) {
  Move& move = bench.workspace.move;
  const TimedMove& timed = bench.timed();
  ui::pick("Method", move.method, pacings, [](Pacing one) { return capitalised(to_string(one)); });
  ui::tooltip("Quintic keeps the jerk limits too. Cubic and optimal step in acceleration.");
  ui::label("Speed");
  if (double percent = 100 * move.speed;
      ui::slider("Speed", percent, {1, 100}, "%.0f%% of limits")) {
    move.speed = std::clamp(percent, 0.01, 100.0) / 100;
  }
  ui::tooltip("Slows the whole move, from the fastest that the limits allow.");
  draw_automatic("Duration", move.duration, timed.duration(), {1e-3, most_duration}, 0.01F,
                 "%.3f s", "Unless it is set, the shortest that the speed and the limits allow.");
  draw_automatic("Samples", move.samples, timed.samples, {2, most_samples}, 1, "%.0f",
                 "The rows of an export, and the steps of the playhead.");
  ui::fact("Limited by", timed.bottleneck.empty() ? "nothing" : timed.bottleneck);
}

void draw_log(Workbench& bench, ExportDialog& exporter) {
  const Log& log = *bench.workspace.log;
  ui::heading("Log");
  ui::fact("File", log.path.filename().string());
  ui::fact("Rows", ui::count_text(log.time.size()));
  ui::fact("Duration", formatted("{:.6g} s", log.time.back() - log.time.front()));
  ui::fact("Joints", formatted("{} of {}", log.joints.size(),
                               bench.robot().tree.independent_joints().size()));
  ui::note(log.effort.empty()
               ? "The torques are the model's, for the present setup."
               : "The torques are the model's, for the present setup. The white curve is the "
                 "effort that was logged.");
  if (ui::primary_button("Export…", true, -FLT_MIN)) exporter.show(bench);
  ui::tooltip("The log, in any format, or as a film (Ctrl+E).");
  if (ui::button("Back to the move", true, -FLT_MIN)) bench.workspace.log.reset();
}

}  // namespace

void draw_group(Workbench& bench) {
  if (bench.robot().groups.empty()) return;
  std::vector<std::string> names{"All joints"};
  for (const Group& group : bench.robot().groups) names.push_back(group.name);
  const std::optional<int> group = bench.workspace.move.group;
  ui::label("Group");
  if (int index = group.value_or(-1) + 1; ui::choice("Group", index, names)) {
    bench.workspace.choose_group(index > 0 ? std::optional(index - 1) : std::nullopt);
  }
  ui::tooltip("The joints that move and are exported. The others stay as they are at the start.");
}

std::string pose_title(const Designer& designer, size_t pose) {
  return pose == 0 ? "Start" : pose == designer.goal() ? "Goal" : formatted("Waypoint {}", pose);
}

std::string handover_title(const Handover& handover) {
  return (handover.holder ? "Grasp " : "Release ") + handover.object;
}

void draw_trajectory_panel(Workbench& bench, Designer& designer, ExportDialog& exporter) {
  if (bench.workspace.log) return draw_log(bench, exporter);
  if (bench.dials().empty()) {
    draw_group(bench);
    return ui::dim_text("There are no joints that move.");
  }
  draw_pose_list(bench, designer);
  ImGui::Separator();
  draw_timing(bench);
  if (ui::primary_button("Export…", true, -FLT_MIN)) exporter.show(bench);
  ui::tooltip("The move, for ROS 2, NumPy or glTF, or as a film (Ctrl+E).");
  ImGui::Separator();
  draw_group(bench);
  draw_joint_sliders(bench, designer);
}

}  // namespace kinescope
