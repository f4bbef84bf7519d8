#include <nlohmann/json.hpp>

#include <ostream>

#include "app/cli/load_report.hpp"
#include "app/film/film_file.hpp"
#include "engine/motion/export.hpp"
#include "engine/motion/trajectory_file.hpp"

namespace kinescope::cli {

WorkspaceFile workspace_to_export(const Options& options) {
  const bool may_sense =
      is_workspace_file(options.robot) && records_sensors(options.output, options.exporting);
  return workspace_file_from(options,
                             may_sense || is_film(options.output) || needs_visuals(options.output));
}

std::vector<std::string> warn_of_violations(const Console& console, const TimedMove& timed) {
  std::vector<std::string> violations(timed.violations.size());
  std::ranges::transform(timed.violations, violations.begin(), &Violation::text);
  print_remarks(console, "warning", violations);
  return violations;
}

void export_and_report(const WorkspaceFile& file, const Options& options, const Console& console) {
  const Workspace& workspace = file.workspace;
  print_remarks(console, "warning", workspace.robot->warnings());
  const bool tells_loads = options.given.contains("--loads");
  if (is_film(options.output) && tells_loads)
    throw Error("--loads does not go with frames or a video. Write a .csv, or leave it out.");
  if (is_film(options.output)) return film_and_report(file, options, console);
  // They are told before the export, as they explain why it may be refused.
  std::vector<JointLoads> loads;
  const auto tell = [&](const TimedMove& move) {
    print_remarks(console, "note", move.notes);
    if (!tells_loads) return;
    loads = loads_of(workspace, move, options.compute.threads);
    if (!options.json) print_loads(console, loads);
  };
  auto [timed, samples, duration, warnings, frames, device] =
      export_motion(options.output, workspace, options.exporting, options.compute, tell);

  const std::vector<std::string> violations = warn_of_violations(console, timed);
  print_remarks(console, "warning", warnings);
  if (options.json) {
    Json report{{"output", options.output.string()},
                {"duration", duration},
                {"samples", samples},
                {"sensor_frames", frames},
                {"shortest_duration", timed.shortest_duration},
                {"bottleneck", timed.bottleneck},
                {"arrivals", timed.arrivals},
                {"device", to_string(device)},
                {"violations", violations},
                {"notes", timed.notes}};
    if (!loads.empty()) report["loads"] = loads_json(loads);
    return print_json(console, report);
  }
  const bool is_limited =
      std::abs(duration - timed.shortest_duration) < 1e-9 && !timed.bottleneck.empty();
  console.out << formatted("Wrote {}: {} samples{} over {:.4g} s{}.\n", options.output.string(),
                           samples, frames > 0 ? formatted(" and {} sensor frames", frames) : "",
                           duration, is_limited ? ", set by the " + timed.bottleneck : "");
}

void trajectory(const Options& options, const Console& console) {
  export_and_report(workspace_to_export(options), options, console);
}

}  // namespace kinescope::cli
