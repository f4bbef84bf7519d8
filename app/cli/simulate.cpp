#include <nlohmann/json.hpp>

#include <algorithm>
#include <ostream>

#include "app/cli/command.hpp"
#include "app/cli/given.hpp"
#include "engine/motion/move_timer.hpp"
#include "engine/motion/trajectory_file.hpp"
#include "engine/robot/coordinates.hpp"
#include "engine/simulation/rollouts.hpp"
#include "kernels/runtime/error.hpp"

namespace kinescope::cli {
namespace {

Workspace workspace_to_simulate(const Options& options) {
  Workspace workspace = workspace_from(options, needs_visuals(options.output));
  // The meshes are what touches the ground.
  if (workspace.simulation.has_ground && workspace.robot->tree.floats())
    workspace = workspace_from(options, true);
  return workspace;
}

bool gives_move(const Options& options) { return options.to || !options.steps.empty(); }
bool follows_move(Drive drive) { return drive == Drive::pd || drive == Drive::computed_torque; }

void choose_drive(const Options& options, const std::optional<TorqueSequence>& torques,
                  SimulationSetup& setup) {
  const bool has_torques = torques && !torques->tau.empty();
  const Drive usual = is_workspace_file(options.robot) ? setup.drive
                      : gives_move(options)            ? Drive::pd
                                                       : Drive::passive;
  setup.drive = options.drive.value_or(has_torques ? Drive::torques : usual);
  if ((setup.drive == Drive::torques) != has_torques)
    throw Error("--torques FILE and --drive torques go together, unless it has only a wrench.");
  if (gives_move(options) && !follows_move(setup.drive)) {
    throw Error("Only --drive pd and computed-torque follow a move, so {} would do nothing.",
                options.to ? "--to" : options.steps.front().first);
  }
}

void choose_count(const Options& options, const std::optional<TorqueSequence>& torques,
                  SimulationSetup& setup) {
  if (torques && torques->robots > 1) {
    if (options.given.contains("--count") && setup.count != torques->robots) {
      throw Error("{}: it has {} robots, and --count is {}. Leave --count out.",
                  options.input.string(), torques->robots, setup.count);
    }
    setup.count = torques->robots;
  }
  if (setup.count == 1 && options.simulation.spreads != Deviations{})
    throw Error("A spread needs --count N: the first robot has none.");
}

/// Moves the workspace's start to the first robot's. Returns every robot's, if they differ.
std::vector<double> take_starts(const Options& options, const TorqueSequence& torques,
                                Workspace& workspace) {
  const Tree& tree = workspace.robot->tree;
  std::vector<double> starts;
  for (auto row = torques.starts.begin(); row != torques.starts.end(); row += tree.position_count)
    std::ranges::copy(posed(tree, {row, row + tree.position_count}, {}), back_inserter(starts));
  workspace.move.start.assign(starts.begin(), starts.begin() + tree.position_count);
  if (!options.to) workspace.move.goal = workspace.move.start;
  if (starts == workspace.move.start) starts.clear();
  return starts;
}

void note_move(const Workspace& workspace, const TimedMove& timed, double duration,
               std::vector<std::string>& notes) {
  for (const Violation& violation : timed.violations)
    notes.push_back("The move that it follows is unsafe. " + violation.text);
  if (timed.duration() > duration) {
    notes.push_back(formatted("The move takes {:.4g} s, so the simulation ends before it does.",
                              timed.duration()));
  }
  for (const Link& link : workspace.robot->tree.links) {
    const auto start = timed.start.begin() + link.joint.q_index;
    if (link.joint.type == JointType::floating &&
        !std::equal(start, start + 7, timed.goal.begin() + link.joint.q_index)) {
      notes.push_back(
          formatted("{} has no motor, so it does not follow the move.", link.joint.name));
    }
  }
}

/// A step that is longer than a row would pass over it.
void fit_step_to(const TorqueSequence& torques, Scenario& scenario,
                 std::vector<std::string>& notes) {
  double shortest = unlimited;
  for (size_t row = 1; row < torques.times.size(); ++row)
    shortest = std::min(shortest, torques.times[row] - torques.times[row - 1]);
  if (shortest > 0.99 * scenario.controls.step) return;
  if (Workspace workspace = scenario.workspace; !workspace.simulation.step) {
    workspace.simulation.step = std::max(shortest, scenario.controls.step / 100);
    scenario = {workspace, scenario.motion, find_footing(*workspace.robot)};
  }
  if (shortest < scenario.controls.step) {
    notes.push_back(formatted(
        "Some rows of torques last only {:.3g} s, and a step may pass over them. Lower --dt.",
        shortest));
  }
}

}  // namespace

void simulate(const Options& options, const Console& console) {
  Workspace workspace = workspace_to_simulate(options);
  const Robot& robot = *workspace.robot;
  print_remarks(console, "warning", robot.warnings());
  RolloutRequest request{.substeps = options.substeps, .seed = options.seed};
  std::optional<TorqueSequence>& torques = request.torques;
  if (!options.input.empty()) torques = read_torques(options.input, robot);
  choose_drive(options, torques, workspace.simulation);
  choose_count(options, torques, workspace.simulation);
  const bool is_saved = is_workspace_file(options.robot);
  if (torques && !options.from && !is_saved) {
    request.starts = take_starts(options, *torques, workspace);
    request.start_velocities = torques->start_velocities;
  }
  if (!options.duration && (!torques || torques->times.size() < 2))
    throw Error("Give --duration S.");
  request.duration = options.duration ? *options.duration : torques->times.back();

  const TimedMove timed = MoveTimer(workspace, options.compute.config(Device::cpu)).time(workspace);
  Scenario scenario(workspace, timed, find_footing(robot));
  std::vector<std::string> notes = scenario.notes;
  const Drive drive = workspace.simulation.drive;
  if (!follows_move(drive)) {
    note_idle(options,
              {"--method", "--speed", "--move-duration", "--line", "--stiffness", "--damping",
               "--spread-gain"},
              formatted("with --drive {}", to_string(drive)), notes);
  } else if (gives_move(options) || is_saved) {
    note_move(workspace, timed, request.duration, notes);
  }
  if (torques) fit_step_to(*torques, scenario, notes);
  if (torques && !torques->wrench.empty()) {
    notes.push_back(formatted("The file's wrench acts on {}, in world axes.",
                              robot.tree.links[workspace.setup.tool].name));
  }
  if (drive == Drive::torques && !torques->left_out.empty())
    notes.push_back(formatted("These get no torque: {}.", join(torques->left_out)));
  print_remarks(console, "note", notes);

  const RolloutReport report = export_rollouts(options.output, scenario, request, options.compute);
  const size_t robots = workspace.simulation.count;
  print_remarks(console, "warning", report.violations);
  print_remarks(console, "warning", report.warnings);
  warn_of_divergence(console, report.diverged, robots);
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
  console.out << formatted("Wrote {}: {} samples{} over {:.4g} s, in steps of {:.4g} s.\n",
                           options.output.string(), report.rows,
                           robots > 1 ? formatted(" of {} robots", robots) : "", request.duration,
                           report.step);
}

void warn_of_divergence(const Console& console, size_t diverged, size_t robots) {
  if (diverged == 0) return;
  print_remarks(console, "warning",
                {formatted("{} of {} robots diverged and were stopped. 'diverged' flags them.",
                           diverged, robots)});
}

}  // namespace kinescope::cli
