#include <nlohmann/json.hpp>

#include <ostream>

#include "app/cli/command.hpp"
#include "app/cli/given.hpp"
#include "app/cli/option_groups.hpp"
#include "engine/control/control_demos.hpp"
#include "engine/control/control_problem.hpp"
#include "engine/control/optimal_control.hpp"
#include "engine/io/text.hpp"
#include "engine/motion/trajectory_file.hpp"
#include "engine/robot/coordinates.hpp"
#include "kernels/runtime/error.hpp"

namespace kinescope::cli {
namespace {

constexpr const char* torque_option = "--torque-limit";

std::string option_of(const WeightKind& kind) { return formatted("--{}-weight", kind.name); }

void apply_torque_limit(std::string_view pair, Workspace& workspace) {
  const Tree& tree = workspace.robot->tree;
  const auto [name, word] = name_and_value(pair);
  const std::optional<int> link = tree.find_joint(name);
  const std::optional<double> limit = parse_number(word);
  if (!link || !tree.links[*link].joint.independent() || !limit || *limit < 0) {
    throw Error("{}: '{}' is not NAME=VALUE, with a value from 0 up, for one of: {}.",
                torque_option, pair, join(joint_names(tree, tree.independent_joints())));
  }
  for (const Coordinate& coordinate : velocity_coordinates(tree, std::array{*link}))
    workspace.setup.limits[{coordinate.index, limit_kinds.size() - 1}] = std::max(*limit, no_motor);
}

Workspace workspace_to_optimise(const Options& options) {
  Workspace workspace = workspace_to_export(options).workspace;
  for (const std::string& pair : options.torque_limits) apply_torque_limit(pair, workspace);
  const ControlSetup& given = options.control;
  ControlSetup& setup = workspace.control;
  take_if_given(options, "--duration", given.duration, setup.duration);
  take_if_given(options, "--steps", given.steps, setup.steps);
  take_if_given(options, "--guesses", given.guesses, setup.guesses);
  take_if_given(options, "--iterations", given.most_iterations, setup.most_iterations);
  take_if_given(options, "--method", given.second_order, setup.second_order);
  for (const WeightKind& kind : weight_kinds())
    take_if_given(options, option_of(kind), given.weights.*kind.member, setup.weights.*kind.member);
  return workspace;
}

Json json_of(const ControlResult& result, const ControlSetup& setup, const Json& output) {
  return {{"output", output},
          {"solved", result.failure.empty()},
          {"converged", result.is_converged},
          {"failure", result.failure},
          {"method", setup.second_order ? "ddp" : "ilqr"},
          {"cost", result.cost},
          {"iterations", result.costs.size()},
          {"iteration_ms", 1e3 * result.iterating_seconds / result.costs.size()},
          {"position_miss", result.log ? Json(result.position_miss) : Json()},
          {"final_speed", result.log ? Json(result.final_speed) : Json()},
          {"duration", result.duration},
          {"steps", result.log ? result.log->time.size() - 1
                               : setup.steps.value_or(ControlSetup::usual_steps)},
          {"guesses", setup.guesses},
          {"device", to_string(result.device)},
          {"violations", result.violations},
          {"notes", result.notes},
          {"costs", result.costs}};
}

}  // namespace

void add_optimise_options(CLI::App& app, Options& options) {
  app.option_defaults()->group("Motion");
  app.add_option("--from", options.from, "Numbers, NAME=VALUE pairs or an SRDF state")
      ->type_name("Q");
  app.add_option("--to", options.to, "Joints left out stay as at the start")->type_name("Q");
  app.add_option("--speed", options.move.speed, "Scales velocity and acceleration limits")
      ->type_name("FRACTION");
  add_group_option(app, options);
  std::vector<std::string> demo_names;
  for (const Demo& demo : control_demos()) demo_names.emplace_back(demo.name);
  app.add_option("--demo", options.demo, "In place of a robot")
      ->check(CLI::IsMember(demo_names))
      ->excludes("ROBOT");

  app.option_defaults()->group("Control");
  ControlSetup& setup = options.control;
  app.add_option("--duration", setup.duration, "2 s, or what a quintic move needs if that is more")
      ->type_name("S")
      ->check(between(least_control_duration, most_control_duration));
  const auto add_number = [&](const std::string& name, auto& value, double least, double most,
                              const char* help) {
    app.add_option(name, value, formatted("{}; {} unless given", help, value))
        ->check(between(least, most));
  };
  app.add_option("--steps", setup.steps, "Each has its own torques; 200 or more unless given")
      ->check(between(3, most_control_steps));
  add_number("--guesses", setup.guesses, 1, most_guesses, "Optimised side by side");
  add_number("--iterations", setup.most_iterations, 1, most_control_iterations, "The most");
  add_choice(app, "--method", setup.second_order, {{"ilqr", false}, {"ddp", true}},
             "DDP adds the dynamics' second derivatives");
  app.add_option(torque_option, options.torque_limits, "In place of the robot's. 0 is no motor")
      ->delimiter(',')
      ->allow_extra_args(false)
      ->type_name("NAME=VALUE,...");
  for (const WeightKind& kind : weight_kinds())
    add_number(option_of(kind), setup.weights.*kind.member, 0, most_control_weight, kind.help);

  app.option_defaults()->group("Export");
  app.add_flag("--efforts", options.exporting.with_efforts, "Put efforts in a JointTrajectory too");
  add_ignore_limits_option(app, options);
  add_robot_options(app, options);
  for (const char* loading : {"--floating", "--srdf", "--limits"})
    app.get_option("--demo")->excludes(loading);
  app.parse_complete_callback([&options] {
    if (options.demo.empty() && options.robot.empty()) throw CLI::RequiredError("ROBOT or --demo");
    if (options.demo.empty() && !options.to && !is_workspace_file(options.robot))
      throw CLI::RequiredError("--to");
  });
}

void optimise(const Options& options, const Console& console) {
  check_trajectory_path(options.output);
  const Workspace workspace = workspace_to_optimise(options);
  print_remarks(console, "warning", workspace.robot->warnings());
  const ControlResult result = optimise_control(workspace, {options.compute, options.seed});
  print_remarks(console, "note", result.notes);
  try {
    print_remarks(
        console, "warning",
        export_control(options.output, workspace, result, options.exporting, options.compute));
  } catch (const Error&) {
    if (options.json) print_json(console, json_of(result, workspace.control, {}));
    throw;
  }
  print_remarks(console, "warning", result.violations);
  if (options.json)
    return print_json(console, json_of(result, workspace.control, options.output.string()));
  console.out << formatted(
      "Wrote {}: {} samples over {:.4g} s, at a cost of {:.6g} after {} iterations.\n",
      options.output.string(), result.log->time.size(), result.duration, result.cost,
      result.costs.size());
}

}  // namespace kinescope::cli
