#include <nlohmann/json.hpp>

#include <format>
#include <ostream>

#include "app/cli/command.hpp"
#include "engine/motion/export.hpp"

namespace kinescope::cli {

void trajectory(const Options& options, const Console& console) {
  const Workspace workspace = workspace_from(options, false);
  print_remarks(console, "warning", workspace.robot->warnings);

  // Writing the file takes far longer than the kernels do.
  const Device device = options.compute.device_for_one_job(0);
  MotionKernels kernels(workspace, options.compute.config(device));
  Survey survey(kernels.stream());
  const TimedMove timed = time_move(workspace, kernels, survey);
  print_remarks(console, "note", timed.notes);
  export_trajectory(options.output, workspace, timed, kernels, options.exporting.ignore_limits);

  std::vector<std::string> violations(timed.violations.size());
  std::ranges::transform(timed.violations, violations.begin(), &Violation::text);
  print_remarks(console, "warning", violations);
  if (options.json) {
    return print_json(console, {{"output", options.output.string()},
                                {"duration", timed.line.duration},
                                {"samples", timed.samples},
                                {"shortest_duration", timed.shortest_duration},
                                {"bottleneck", timed.bottleneck},
                                {"device", to_string(device)},
                                {"violations", violations},
                                {"notes", timed.notes}});
  }
  const bool is_limited = !workspace.move.duration && !timed.bottleneck.empty();
  console.out << std::format("Wrote {}: {} samples over {:.4g} s{}.\n", options.output.string(),
                             timed.samples, timed.line.duration,
                             is_limited ? ", set by the " + timed.bottleneck : "");
}

}  // namespace kinescope::cli
