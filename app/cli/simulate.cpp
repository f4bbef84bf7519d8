#include <nlohmann/json.hpp>

#include <algorithm>
#include <ostream>

#include "app/cli/command.hpp"
#include "engine/io/text.hpp"
#include "engine/motion/timed_move.hpp"
#include "engine/simulation/rollouts.hpp"
#include "kernels/runtime/error.hpp"

namespace kinescope::cli {
namespace {

Workspace workspace_for(const Options& options) {
  Workspace workspace = workspace_from(options, false);
  // The meshes are what touches the ground.
  if (workspace.simulation.has_ground && workspace.robot->tree.floats()) {
    workspace = workspace_from(options, true);
  }
  const Drive usual = !options.input.empty() ? Drive::torques
                      : options.to           ? Drive::pd
                                             : Drive::passive;
  const Drive drive = workspace.simulation.drive = options.drive.value_or(usual);
  if ((drive == Drive::torques) == options.input.empty())
    throw Error("--torques FILE and --drive torques go together.");
  if (options.to && drive != Drive::pd && drive != Drive::computed_torque) {
    throw Error("Only --drive pd and computed-torque follow a move, so --to would do nothing.");
  }
  return workspace;
}

Line line_of(const Workspace& workspace, const ComputeOptions& options) {
  MotionKernels kernels(workspace, options.config(Device::cpu));
  Survey survey(kernels.stream());
  return time_move(workspace, kernels, survey).line;
}

}  // namespace

void simulate(const Options& options, const Console& console) {
  const Workspace workspace = workspace_for(options);
  print_remarks(console, "warning", workspace.robot->warnings);
  const Scenario scenario(workspace, line_of(workspace, options.compute),
                          find_footing(*workspace.robot));
  std::vector<std::string> notes = scenario.notes;

  RolloutRequest request{.substeps = options.substeps, .seed = options.seed};
  if (!options.input.empty()) {
    if (std::error_code absent;
        std::filesystem::equivalent(options.input, options.output, absent)) {
      throw Error("{}: the rollout would replace the torques. Give another name.",
                  options.output.string());
    }
    const TorqueSequence& torques =
        request.torques.emplace(read_torques(options.input, scenario.tree));
    if (!torques.left_out.empty())
      notes.push_back(std::format("These get no torque: {}.", join(torques.left_out)));
  }
  if (!options.duration && (!request.torques || request.torques->times.size() < 2))
    throw Error("Give --duration S.");
  request.duration = options.duration ? *options.duration : request.torques->times.back();
  print_remarks(console, "note", notes);

  const RolloutReport report = export_rollouts(options.output, scenario, request, options.compute);
  const size_t robots = workspace.simulation.count;
  print_remarks(console, "warning", report.violations);
  if (report.diverged > 0) {
    print_remarks(console, "warning",
                  {std::format("{} of {} robots diverged and were stopped. 'diverged' flags them.",
                               report.diverged, robots)});
  }
  if (options.json) {
    return print_json(console,
                      {{"output", options.output.string()},
                       {"duration", request.duration},
                       {"dt", report.step},
                       {"steps", report.steps},
                       {"samples", report.rows},
                       {"count", robots},
                       {"drive", to_string(workspace.simulation.drive)},
                       {"diverged", report.diverged},
                       {"device", to_string(report.device)},
                       {"precision", to_string(report.precision)},
                       {"steps_per_second", robots * report.steps / report.stepping_seconds},
                       {"violations", report.violations},
                       {"notes", notes}});
  }
  console.out << std::format("Wrote {}: {} samples{} over {:.4g} s, in steps of {:.4g} s.\n",
                             options.output.string(), report.rows,
                             robots > 1 ? std::format(" of {} robots", robots) : "",
                             request.duration, report.step);
}

}  // namespace kinescope::cli
