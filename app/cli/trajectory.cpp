#include <nlohmann/json.hpp>

#include <format>
#include <ostream>

#include "app/cli/command.hpp"
#include "engine/motion/export.hpp"
#include "engine/motion/trajectory_file.hpp"

namespace kinescope::cli {

void export_and_report(const Workspace& workspace, const Options& options, const Console& console) {
  print_remarks(console, "warning", workspace.robot->warnings);
  // Writing the file takes far longer than the kernels do.
  const Device device = options.compute.device_for_one_job(0);
  auto [timed, samples, duration, warnings] =
      export_motion(options.output, workspace, options.exporting, options.compute.config(device),
                    [&](const TimedMove& move) { print_remarks(console, "note", move.notes); });

  std::vector<std::string> violations(timed.violations.size());
  std::ranges::transform(timed.violations, violations.begin(), &Violation::text);
  print_remarks(console, "warning", violations);
  print_remarks(console, "warning", warnings);
  if (options.json) {
    return print_json(console, {{"output", options.output.string()},
                                {"duration", duration},
                                {"samples", samples},
                                {"shortest_duration", timed.shortest_duration},
                                {"bottleneck", timed.bottleneck},
                                {"arrivals", timed.arrivals},
                                {"device", to_string(device)},
                                {"violations", violations},
                                {"notes", timed.notes}});
  }
  const bool is_limited = duration == timed.shortest_duration && !timed.bottleneck.empty();
  console.out << std::format("Wrote {}: {} samples over {:.4g} s{}.\n", options.output.string(),
                             samples, duration,
                             is_limited ? ", set by the " + timed.bottleneck : "");
}

void trajectory(const Options& options, const Console& console) {
  export_and_report(workspace_from(options, needs_visuals(options.output)), options, console);
}

}  // namespace kinescope::cli
