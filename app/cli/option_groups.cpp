#include "app/cli/option_groups.hpp"

#include <ranges>

#include "engine/collision/robot_shapes.hpp"
#include "engine/compute/field_inputs.hpp"
#include "engine/io/angle_text.hpp"
#include "engine/planning/race.hpp"

namespace kinescope::cli {
namespace {

/// For X,Y,Z,ROLL,PITCH,YAW.
void allow_degrees(CLI::Option* placement) {
  const auto convert = [](std::string& word) {
    word = in_radians(word);
    return std::string();
  };
  for (const int place : {3, 4, 5})
    placement->transform(CLI::Validator(convert, "").application_index(place));
}

/// Whether --to is the last pose on the line so far.
bool follows_goal(const CLI::App& app) {
  for (const CLI::Option* option : std::views::reverse(app.parse_order())) {
    const std::string name = option->get_name();
    if (name == "--to") return true;
    if (name.ends_with("via") || name == "--pick" || name == "--place") break;
  }
  return false;
}

}  // namespace

std::string in_radians(const std::string& word) {
  const std::optional<double> radians = parse_degrees(word);
  return radians ? formatted("{}", *radians) : word;
}

CLI::Validator between(double low, double high) {
  const auto check = [=](const std::string& word) {
    const std::optional<double> value = parse_number(word);
    if (value && *value >= low && *value <= high) return std::string();
    return formatted("'{}' is not a number from {:.15g} to {:.15g}", word, low, high);
  };
  return {check, ""};
}

CLI::Option* add_triple(CLI::App& app, const char* name, std::vector<double>& value,
                        const char* help) {
  return app.add_option(name, value, help)
      ->option_text("X,Y,Z")
      ->delimiter(',')
      ->expected(3)
      ->allow_extra_args(false)
      ->check(between(-largest_setting, largest_setting));
}

void add_compute_options(CLI::App& app, Options& options) {
  app.option_defaults()->group("Computing");
  ComputeOptions& compute = options.compute;
  add_choice(app, "--device", compute.device,
             {{"auto", std::nullopt}, {"cpu", Device::cpu}, {"cuda", Device::cuda}},
             "auto falls back to the CPU, and cuda fails instead");
  add_choice(app, "--precision", compute.precision,
             {{"f16", Precision::f16}, {"f32", Precision::f32}, {"f64", Precision::f64}},
             "f16 is storage, with f32 arithmetic. Trajectories are always f64");
  app.add_option("--trace", options.trace, "Write a profile that Perfetto opens")
      ->type_name("FILE.json");
  app.add_flag("--fast-math", compute.fast_math,
               "A GPU's approximate sine, cosine and division in f32");
  app.add_option("--threads", compute.threads, "CPU threads for kernels; 0 is all")
      ->check(between(0, 4096));
  app.add_option("--seed", options.seed, "For random inputs")->check(between(0, UINT32_MAX));
}

void add_robot_options(CLI::App& app, Options& options) {
  app.option_defaults()->group("Robot");
  app.add_flag("--floating", options.load.floating, "Free the base");
  app.add_option("--srdf", options.load.srdf, "Named poses and groups")->type_name("FILE");
  app.add_option("--limits", options.load.limits, "A MoveIt joint_limits.yaml")->type_name("FILE");
  app.add_option("--package-path", options.load.package_paths, "Where to look for package:// files")
      ->type_name("DIR")
      ->allow_extra_args(false);
  const auto take_arguments = [&](const std::vector<std::string>& pairs) {
    for (const std::string& pair : pairs) {
      const size_t equals = pair.find('=');
      std::string name = pair.substr(0, equals);
      if (name.ends_with(':')) name.pop_back();  // As ROS writes it.
      if (name.empty() || equals == std::string::npos)
        throw CLI::ValidationError("--arg", formatted("'{}' is not NAME=VALUE", pair));
      options.load.arguments[name] = pair.substr(equals + 1);
    }
  };
  app.add_option_function<std::vector<std::string>>("--arg", take_arguments, "For a xacro file")
      ->type_name("NAME=VALUE")
      ->allow_extra_args(false);
  app.add_option("--frame,--tool", options.frame, "The link for pose, wrench, payload and trail")
      ->type_name("LINK");
  // Each is one word of any length, or it would take in a ROBOT that follows it.
  const auto add_list = [&](const char* name, const char* form, std::vector<double>& value,
                            const char* help) {
    add_triple(app, name, value, help)->option_text(form)->expected(1)->take_all();
  };
  add_list("--tool-offset", "X,Y,Z[,R,P,Y]", options.tool_offset,
           "Puts the tool there, in that link's frame");
  add_list("--payload", "KG[,X,Y,Z]", options.payload,
           "A point mass, and its place in the tool's frame");
  add_list("--wrench", "FX,FY,FZ[,TX,TY,TZ]", options.wrench,
           "What acts on the tool throughout, in world axes");
  add_triple(app, "--gravity", options.gravity, "In m/s², 0,0,-9.81 unless given");
  add_list("--base", "X,Y,Z[,R,P,Y]", options.base, "Where the root link is mounted");
  for (const char* name : {"--tool-offset", "--base"}) allow_degrees(app.get_option(name));
  app.add_option("--rotor-inertia", options.rotor_inertia, "As felt at each joint, in kg·m²")
      ->type_name("NAME=VALUE,...");
  app.add_option("--mass", options.link_mass, "In place of the URDF's")->type_name("LINK=KG,...");
  app.add_option("--scene", options.scene,
                 "A MoveIt planning scene, a mesh, a cloud, or table, shelf or cage")
      ->type_name("FILE|NAME");
  app.add_option("--spheres", options.sphere_count, "How many are fitted to the robot's links")
      ->type_name("N")
      ->check(between(1, most_spheres));
  add_compute_options(app, options);
}

void add_field_options(CLI::App& app, Options& options) {
  app.option_defaults()->group("Field");
  add_triple(app, "--goal", options.field_goal, "What the potential field draws to");
  for (const auto& [name, member, least, help] : field_gains) {
    double& value = options.field.*member;
    app.add_option(formatted("--{}", name), value, formatted("{}; {} unless given", help, value))
        ->check(between(least, FieldGain::most));
  }
}

void add_samples_option(CLI::App& app, Options& options, const char* help) {
  app.add_option("--samples", options.move.samples, help)->type_name("N")->check(between(0, 1e18));
}

void add_convention_option(CLI::App& app, Options& options) {
  add_choice(app, "--convention", options.convention,
             {{"pinocchio", Convention::pinocchio}, {"mujoco", Convention::mujoco}},
             "MuJoCo's has quaternions as wxyz, and a base's linear velocity in world axes");
}

void add_time_step_option(CLI::App& app, Options& options, const char* help) {
  app.add_option("--dt", options.time_step, help)->type_name("S")->check(between(1e-9, 1e3));
}

void add_simulation_options(CLI::App& app, Options& options) {
  app.option_defaults()->group("Simulation");
  SimulationSetup& setup = options.simulation;
  std::vector<std::pair<std::string, std::optional<Drive>>> drives;
  for (const Drive drive :
       {Drive::passive, Drive::gravity, Drive::pd, Drive::computed_torque, Drive::torques}) {
    drives.emplace_back(to_string(drive), drive);
  }
  add_choice(app, "--drive", options.drive, drives,
             "pd and computed-torque follow the move from --from to --to");
  add_choice(app, "--integrator", setup.integrator,
             {{"euler", Integrator::euler}, {"rk4", Integrator::rk4}}, "Euler is semi-implicit");
  add_time_step_option(app, options, "Chosen from the robot's inertia, unless given");
  app.add_option("--stiffness", setup.stiffness, "Scales the position gains")
      ->check(between(0, largest_setting));
  app.add_option("--damping", setup.damping, "Scales the velocity gains")
      ->check(between(0, largest_setting));
  app.add_flag("--no-limits{false}", setup.has_limits, "Leave out stops and torque limits");
  app.add_flag("--no-saturation{false}", setup.saturates,
               "Keep the stops, and report a torque past its limit instead of clipping it");
  app.add_flag("--no-losses{false}", setup.has_losses, "Leave out the URDF's damping and friction");
  app.add_flag("--no-ground{false}", setup.has_ground, "Let a floating robot fall");
  app.add_option("--count", setup.count, "Robots in the ensemble")
      ->type_name("N")
      ->check(between(1, largest_ensemble));
  app.add_option("--spread-start", setup.spreads.start, "Standard deviation of each angle")
      ->type_name("RAD")
      ->check(between(0, 100));
  app.add_option("--spread-payload", setup.spreads.payload, "Standard deviation of the payload")
      ->type_name("KG")
      ->check(between(0, largest_setting));
  app.add_option("--spread-gain", setup.spreads.gain, "Standard deviation of the gains' logarithm")
      ->check(between(0, 10));
}

void add_group_option(CLI::App& app, Options& options) {
  app.add_option("--group", options.group, "The SRDF group that moves and is exported")
      ->type_name("NAME");
}

void add_waypoint_options(CLI::App& app, Options& options) {
  app.option_defaults()->group("Motion");
  const auto add_step = [&](const char* name, const char* help) {
    const auto add = [&app, &options, name = std::string(name)](const std::string& text) {
      if ((name == "--pause" || name == "--grasp" || name == "--release") && follows_goal(app)) {
        throw CLI::ValidationError(
            name,
            "it goes after the --via at which to stop. For the goal, give that as a --via too");
      }
      options.steps.emplace_back(name, text);
    };
    return app.add_option_function<std::string>(name, add, help)->trigger_on_parse();
  };
  add_step("--via", "A waypoint to pass through; repeat it for more")->type_name("Q");
  add_step("--line-via", "A waypoint that the tool reaches on a straight line")->type_name("Q");
  add_step("--pause", "Stop for this long at the waypoint before it")
      ->type_name("S")
      ->check(between(0, longest_pause));
  add_step("--grasp", "Take hold of it at the waypoint before, by the tool or that link")
      ->type_name("OBJECT[:LINK]");
  add_step("--release", "Let go of it at the waypoint before")->type_name("OBJECT");
  add_step("--pick", "Add waypoints that go to it, grasp it and back away")->type_name("OBJECT");
  add_step("--place", "Add waypoints that set what is held on it, or straight down")
      ->type_name("OBJECT|down");
  app.add_flag_callback(
      "--line", [&] { options.move.route = Route::cartesian; },
      "The tool reaches the goal on a straight line");
}

CLI::Option* as_size(CLI::Option* option) {
  return option->option_text("WxH")->delimiter('x')->expected(2)->allow_extra_args(false);
}

void add_size_option(CLI::App& app, Options& options) {
  as_size(app.add_option("--size", options.size, "In pixels"))->check(between(200, 8192));
}

void add_export_options(CLI::App& app, Options& options) {
  app.option_defaults()->group("Export");
  ExportOptions& exporting = options.exporting;
  app.add_option("--rate", exporting.rate, "Samples a second")
      ->type_name("HZ")
      ->check(between(1e-9, 1e9));
  app.add_option("--begin", exporting.begin, "The first time to write, from the motion's start")
      ->type_name("S")
      ->check(between(0, most_duration));
  app.add_option("--end", exporting.end, "The last")
      ->type_name("S")
      ->check(between(0, most_duration));
  add_choice(app, "--only", exporting.joints,
             {{"arm", ExportedJoints::arm}, {"gripper", ExportedJoints::gripper}},
             "Write only its joints, for a controller of its own");
  app.add_flag("--efforts", exporting.with_efforts, "Put efforts in a JointTrajectory too");
  app.add_flag("--no-sensors{false}", exporting.with_sensors,
               "Leave a workspace's sensors out of an MCAP");
  add_size_option(app, options);
  app.get_option("--size")->description("Of frames or a video; 1280x720 unless given");
}

void add_ignore_limits_option(CLI::App& app, Options& options) {
  app.add_flag("--ignore-limits", options.exporting.ignore_limits,
               "Export it even if it breaks a limit or collides");
}

void add_move_options(CLI::App& app, Options& options, const char* duration) {
  app.option_defaults()->group("Motion");
  app.add_option("--from", options.from, "Numbers, NAME=VALUE pairs or an SRDF state")
      ->type_name("Q");
  app.add_option("--to", options.to, "Joints left out stay as in the pose before")->type_name("Q");
  add_choice(app, "--method", options.move.method,
             {{"quintic", Pacing::quintic}, {"cubic", Pacing::cubic}, {"optimal", Pacing::optimal}},
             "How the path is timed");
  app.add_option(duration, options.move.duration, "The shortest within the limits, unless given")
      ->type_name("S");
  add_samples_option(app, options, "100 a second, unless given");
  app.add_option("--speed", options.move.speed, "Scales velocity, acceleration and jerk limits")
      ->type_name("FRACTION");
  add_group_option(app, options);
  add_robot_options(app, options);
}

void add_planning_options(CLI::App& app, Options& options) {
  app.option_defaults()->group("Planning");
  PlanningOptions& given = options.planning;
  app.add_option("--request", given.request, "A MoveIt MotionPlanRequest, with start and goal")
      ->type_name("FILE")
      ->excludes("--from", "--to");
  add_triple(app, "--to-pose", given.pose, "A goal for the tool. 7 numbers end in a quaternion")
      ->option_text("X,Y,Z[,R,P,Y]")
      ->expected(3, 7)
      ->excludes("--to", "--request");
  allow_degrees(app.get_option("--to-pose"));

  std::vector<std::string> names{"all"};
  for (const PlannerKind kind : planner_kinds) names.emplace(names.end() - 1, to_string(kind));
  const auto choose = [&given](const std::vector<std::string>& words) {
    for (const std::string& word : words) {
      for (const PlannerKind kind : planner_kinds) {
        const bool is_named = word == "all" || word == to_string(kind);
        if (is_named && std::ranges::count(given.planners, kind) == 0)
          given.planners.push_back(kind);
      }
    }
  };
  app.add_option_function<std::vector<std::string>>("--planner", choose,
                                                    "rrt-connect unless given. Several race")
      ->type_name("NAME,...")
      ->delimiter(',')
      ->allow_extra_args(false)
      ->check(CLI::IsMember(names));

  PlanningSetup& setup = given.setup;
  app.add_option("--time-limit", setup.time_limit, "The request's, or else 5, unless given")
      ->type_name("S")
      ->check(between(1e-6, planning::longest_time_limit));
  app.add_flag("--no-shortcuts{false}", setup.shortens, "Keep the first path that is found");
  app.add_option("--resolution", setup.resolution, "RRT-Connect searches with N points a radian")
      ->type_name("N")
      ->check(between(1, 1e4));
  const auto add_size = [&](const char* name, std::optional<size_t>& size, const char* help) {
    app.add_option(name, size, help)->type_name("N")->check(between(1, 1e9));
  };
  add_size("--milestones", setup.milestones, "Of the roadmap");
  add_size("--guesses", setup.guesses, "That the optimiser improves at once");
  add_size("--rollouts", setup.rollouts, "In each of MPPI's frames");
  add_size("--horizon", setup.horizon, "The steps of each of those");
}

void add_plan_options(CLI::App& app, Options& options) {
  app.add_option("-o,--output", options.output, "Its extension chooses the format")
      ->type_name("FILE");
  app.add_flag("--ignore-limits", options.exporting.ignore_limits,
               "Take a plan that breaks a limit, though never one that collides");
  add_move_options(app, options);
  app.get_option("--seed")->description("It reproduces a plan on the same device");
  add_planning_options(app, options);
  app.add_option("--seeds", options.seeds, "Race this many, counting up from --seed")
      ->type_name("N")
      ->check(between(1, planning::most_race_seeds));
  CLI::Option* problems =
      app.add_option("--problems", options.planning.problems,
                     "Plan each requestN.yaml in it, in its sceneN.yaml. -o is then a folder")
          ->type_name("DIR")
          ->excludes("--request", "--from", "--to", "--to-pose");
  add_field_options(app, options);
  app.remove_option(app.get_option("--goal"));
  add_export_options(app, options);
  app.get_option("--rate")->excludes("--samples");
  app.add_option("--format", options.planning.format,
                 "Of a folder's trajectories; csv unless given")
      ->type_name("EXTENSION")
      ->needs(problems, "--output");
  app.parse_complete_callback([&options] {
    const PlanningOptions& given = options.planning;
    if (!options.to && given.pose.empty() && given.request.empty() && given.problems.empty() &&
        !is_workspace_file(options.robot)) {
      throw CLI::RequiredError("--request, --to, --to-pose or --problems");
    }
  });
}

}  // namespace kinescope::cli
