#include "app/cli/options.hpp"

#include <cmath>

#include "app/cli/command.hpp"
#include "engine/io/text.hpp"
#include "engine/robot/coordinates.hpp"
#include "kernels/runtime/error.hpp"

namespace kinescope::cli {
namespace {

std::map<int, double> parse_rotor_inertias(const Tree& tree, std::string_view text) {
  std::map<int, double> inertias;
  for (const std::string_view pair : split(text, ",")) {
    const size_t equals = pair.rfind('=');
    const std::optional<int> link = tree.find_joint(trim(pair.substr(0, equals)));
    const std::optional<double> value = parse_number(pair.substr(equals + 1));
    if (!link || tree.links[*link].joint.velocity_count() != 1 || !value || *value < 0 ||
        std::isinf(*value)) {
      throw Error(
          "--rotor-inertia: '{}' is not NAME=VALUE for a hinge or slider, with a value of 0 or "
          "more.",
          pair);
    }
    inertias[*link] = *value;
  }
  return inertias;
}

std::map<int, double> parse_link_masses(const Robot& robot, std::string_view text) {
  std::map<int, double> masses;
  for (const std::string_view pair : split(text, ",")) {
    const size_t equals = pair.rfind('=');
    const std::optional<double> mass = parse_number(pair.substr(equals + 1));
    if (!mass || *mass < 0 || *mass > 1e6)
      throw Error("--mass: '{}' is not LINK=KG, with a mass from 0 to 1e6.", pair);
    masses[find_link(robot, trim(pair.substr(0, equals)))] = *mass;
  }
  return masses;
}

void apply_setup(const Options& options, const Robot& robot, Setup& setup) {
  if (!options.frame.empty()) setup.tool = find_link(robot, options.frame);
  setup.payload = options.payload;
  setup.rotor_inertias = parse_rotor_inertias(robot.tree, options.rotor_inertia);
  setup.link_masses = parse_link_masses(robot, options.link_mass);
  if (const auto& g = options.gravity; !g.empty()) setup.gravity = {g[0], g[1], g[2]};
  const auto& base = options.base;
  if (base.size() % 3 != 0) throw Error("--base takes X,Y,Z or X,Y,Z,ROLL,PITCH,YAW.");
  if (base.size() >= 3) setup.base_position = {base[0], base[1], base[2]};
  if (base.size() == 6) setup.base_rpy = {base[3], base[4], base[5]};
}

void apply_move(const Options& options, Workspace& workspace) {
  const Robot& robot = *workspace.robot;
  Move move = options.move;
  move.start = workspace.move.start;
  move.goal = workspace.move.goal;
  workspace.move = move;
  if (!options.group.empty()) workspace.choose_group(find_group(robot, options.group));

  const auto parse = [&](const char* option, const std::string& text,
                         const std::vector<double>& rest) {
    return parse_pose(option, text, workspace, rest);
  };
  if (options.from)
    workspace.move.start = workspace.move.goal = parse("--from", *options.from, robot.home);
  add_waypoints(options, workspace);
  if (options.to)
    workspace.move.goal =
        parse("--to", *options.to,
              options.steps.empty() ? workspace.move.start : workspace.move.waypoints.back().q);
}

}  // namespace

Workspace workspace_from(const Options& options, bool with_visuals) {
  if (!options.demo.empty()) {
    Workspace workspace = find_demo(options.demo).make();
    if (options.simulation.count > 1) workspace.simulation.count = options.simulation.count;
    return workspace;
  }
  LoadOptions load = options.load;
  load.visuals = with_visuals;
  Workspace workspace =
      options.robot.empty() ? demo_workspace(load) : Workspace(load_robot(options.robot, load));
  apply_move(options, workspace);
  apply_setup(options, *workspace.robot, workspace.setup);
  workspace.simulation = options.simulation;
  workspace.simulation.step = options.time_step;
  workspace.simulation.drive = options.drive.value_or(Drive::pd);
  return workspace;
}

std::vector<double> parse_pose(std::string_view option, const std::string& text,
                               const Workspace& workspace, const std::vector<double>& rest) {
  try {
    return parse_configuration(*workspace.robot, workspace.move.group, text, rest);
  } catch (const Error& error) {
    throw Error("{}: {}", option, error.what());
  }
}

void check_output_spares_input(const Options& options) {
  if (std::error_code absent; std::filesystem::equivalent(options.input, options.output, absent)) {
    throw Error("{}: the output would replace the input. Give another name.",
                options.output.string());
  }
}

WorkbenchOptions workbench_options(const Options& options) {
  return {.compute = options.compute,
          .package_paths = options.load.package_paths,
          .seed = options.seed};
}

}  // namespace kinescope::cli
