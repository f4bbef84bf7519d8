#include "app/cli/cli.hpp"

#include <tbb/global_control.h>

#include <algorithm>

#include "app/cli/command.hpp"
#include "app/cli/option_groups.hpp"
#include "engine/profiling/trace_file.hpp"
#include "kernels/runtime/error.hpp"
#include "kernels/runtime/gpu_fault.hpp"

namespace kinescope::cli {
namespace {

using Command = void (*)(const Options&, const Console&);

/// Leaves out what only the parser needs: a flag's value, and the options that clash.
class HelpFormatter : public CLI::Formatter {
  std::string make_option_name(const CLI::Option* option, bool is_positional) const override {
    const std::string name = Formatter::make_option_name(option, is_positional);
    return name.substr(0, name.find('{'));
  }
  std::string make_option_opts(const CLI::Option* option) const override {
    const std::string text = Formatter::make_option_opts(option);
    return text.substr(0, text.find(" Excludes:"));
  }
};

class Parser {
 public:
  Parser() {
    app_.formatter(std::make_shared<HelpFormatter>());
    app_.set_version_flag("--version", "kinescope " KINESCOPE_VERSION);
    app_.require_subcommand(0, 1);
    add_robot(app_)->description("A workspace, a URDF or a gallery name to open in the window");
    add_size_option(app_, options_);
    add_reports();
    add_eval();
    add_ik();
    add_trajectory();
    add_plan();
    add_convert();
    add_scene();
    add_simulate();
    add_sense();
    add_solvers();
    add_screenshot();
    add_bench();
    add_tune();
    add_generate();
    add_window_options(app_);
  }

  int run(std::vector<std::string> arguments, const Console& console) {
    try {
      std::ranges::reverse(arguments);
      app_.parse(arguments);
      note_given(app_);
      if (command_ == trajectory && !options_.to && !is_workspace_file(options_.robot))
        throw CLI::RequiredError("--to");
      if (command_ == sense && options_.robot.empty() && options_.input.empty())
        throw CLI::RequiredError("ROBOT");
    } catch (const CLI::ParseError& error) {
      if (app_.get_subcommands().empty() && !options_.robot.empty() &&
          error.get_name() == "ExtrasError") {
        console.err << formatted("If '{}' is meant as a command, there is none of that name.\n",
                                 options_.robot);
      }
      return app_.exit(error, console.out, console.err) == 0 ? 0 : 2;
    }
    // It also binds what takes no thread count, such as collision checks and Embree's builder.
    std::optional<tbb::global_control> limit;
    if (options_.compute.threads > 0)
      limit.emplace(tbb::global_control::max_allowed_parallelism, options_.compute.threads);
    if (options_.trace.empty()) {
      run_command(console);
    } else {
      run_traced(console);
    }
    if (!console.out.flush()) throw Error("Standard output could not be written.");
    return 0;
  }

 private:
  /// A job never changes device halfway, so one that a GPU fails starts again.
  void run_command(const Console& console) {
    take_gpu_fault();
    try {
      return command_(options_, console);
    } catch (const Error&) {
      const std::optional<GpuFault> fault = take_gpu_fault();
      const bool measures_device = command_ == bench || command_ == tune || command_ == devices;
      if (!fault || options_.compute.device || measures_device || command_ == open_window) throw;
      print_remarks(console, "warning",
                    {"This runs on the CPU, as the GPU failed. " + fault->text});
    }
    options_.compute.device = Device::cpu;
    command_(options_, console);
  }
  void note_given(const CLI::App& app) {
    for (const CLI::Option* option : app.parse_order())
      options_.given[option->get_name()] = option->get_group();
    for (const CLI::App* command : app.get_subcommands()) note_given(*command);
  }

  void run_traced(const Console& console) {
    check_trace_path(options_.trace);
    for (const auto& other : {options_.output, options_.input, options_.planning.request}) {
      if (!other.empty() &&
          weakly_canonical(absolute(other)) == weakly_canonical(absolute(options_.trace))) {
        throw Error("{}: the trace would replace it. Give another name.", other.string());
      }
    }
    constexpr size_t most_events = 2'000'000;
    profiler::clear();
    profiler::start_recording(most_events);
    run_command(console);
    profiler::stop_recording();
    write_trace(options_.trace, profiler::events());
  }

  CLI::App& add_command(const char* name, Command command, const char* summary) {
    CLI::App& app = *app_.add_subcommand(name, summary);
    app.callback([this, command] { command_ = command; });
    app.add_flag("--json", options_.json, "Print JSON");
    return app;
  }

  CLI::Option* add_robot(CLI::App& app) {
    return app
        .add_option("ROBOT", options_.robot, "A workspace, a URDF, or a gallery name such as panda")
        ->check([](const std::string& word) { return word.empty() ? "it is empty" : ""; });
  }

  void add_input(CLI::App& app, const char* help) {
    app.add_option("--in", options_.input, help)->type_name("FILE")->required();
  }

  void add_output(CLI::App& app, const char* help) {
    app.add_option("-o,--output", options_.output, help)->type_name("FILE")->required();
  }

  void add_reports() {
    CLI::App& app = add_command("inspect", inspect, "Describe a robot and what is wrong with it");
    add_robot(app)->required();
    add_robot_options(app, options_);
    CLI::App& listing =
        add_command("devices", devices, "List the CPU and GPUs, and why a GPU is not used");
    listing.add_flag("--measure", options_.measure,
                     "Also measure copy, transfer and arithmetic rates");
    add_compute_options(listing, options_);
    add_compute_options(add_command("kernels", kernels, "List the kernels"), options_);
  }

  void add_ik() {
    CLI::App& app = add_command("ik", ik, "Find joint positions that put a link at given poses");
    add_robot(app)->required();
    add_input(app, "An .npz of `pose`, and of `q` to stay near if wanted");
    add_output(app, "An .npz for `q` and `success`");
    add_group_option(app, options_);
    app.add_option("--seeds", options_.seeds, "Starts to keep the nearest of; 16 unless given")
        ->type_name("N")
        ->check(between(1, 1e5));
    app.add_flag("--position-only", options_.position_only, "Leave the orientation free");
    add_robot_options(app, options_);
  }

  void add_eval() {
    CLI::App& app = add_command("eval", eval, "Run a kernel on a batch");
    add_robot(app)->required();
    app.add_option("OPERATION", options_.operation, "One of `kinescope kernels`")->required();
    add_input(app, "An .npz of the kernel's inputs");
    add_output(app, "An .npz for its outputs");
    add_samples_option(app, options_,
                       "For each trajectory of a trajectory kernel, or a rollout's steps");
    add_time_step_option(app, options_, "For the steps, their derivatives and the rollouts");
    add_group_option(app, options_);
    app.get_option("--group")->description("The SRDF group whose columns the arrays may hold");
    add_convention_option(app, options_);
    add_field_options(app, options_);
    add_robot_options(app, options_);
  }

  static void add_loads_option(CLI::App& app) {
    app.add_flag("--loads", "Tell which joint saturates first, and what its torque is made of");
  }

  void add_trajectory() {
    CLI::App& app = add_command("trajectory", trajectory, "Time a move, check it and export it");
    add_robot(app)->required();
    add_output(app, "Its extension chooses the format");
    add_ignore_limits_option(app, options_);
    add_waypoint_options(app, options_);
    add_move_options(app, options_);
    add_export_options(app, options_);
    add_loads_option(app);
    app.get_option("--rate")->excludes("--samples");
  }

  void add_plan() {
    CLI::App& app = add_command("plan", plan, "Find a way around obstacles, time it and export it");
    add_robot(app)->required();
    add_plan_options(app, options_);
  }

  void add_convert() {
    CLI::App& app = add_command("convert", convert, "Read a trajectory or a log, and export it");
    add_robot(app)->required();
    app.add_option("IN", options_.input, "A .csv, .npz, .json or JointTrajectory .yaml")
        ->required();
    add_output(app, "Its extension chooses the format");
    add_export_options(app, options_);
    add_loads_option(app);
    app.add_flag("--model-torques", options_.exporting.model_torques,
                 "Write the model's torques, even where efforts were logged");
    add_group_option(app, options_);
    add_robot_options(app, options_);
  }

  void add_scene() {
    CLI::App& app = add_command("scene", scene, "Write the scene as a MoveIt planning scene");
    add_robot(app)->required();
    add_output(app, "A .yaml");
    add_robot_options(app, options_);
  }

  void add_simulate() {
    CLI::App& app =
        add_command("simulate", simulate, "Simulate one robot or an ensemble, and export it");
    add_robot(app)->required();
    add_output(app, "Its extension chooses the format");
    app.add_option("--duration", options_.duration, "That of the torques, unless given")
        ->type_name("S");
    app.add_option("--substeps", options_.substeps, "Steps from one row to the next")
        ->type_name("N")
        ->check(between(1, 1e9));
    app.add_option("--torques", options_.input,
                   "A trajectory whose efforts drive it, or whose wrench pushes its tool")
        ->type_name("FILE");
    add_simulation_options(app, options_);
    add_waypoint_options(app, options_);
    add_move_options(app, options_, "--move-duration");
    app.remove_option(app.get_option("--samples"));
  }

  void add_sense() {
    CLI::App& app = add_command("sense", sense, "Write a camera's image or a lidar's point cloud");
    add_robot(app);
    add_output(app, "A .png, .npy, .ply or .pcd, or an .mcap of frames along a move");
    add_sense_options(app, options_);
  }

  void add_solvers() {
    CLI::App& control =
        add_command("optimise", optimise, "Find the cheapest torques that reach a goal");
    add_robot(control);
    add_output(control, "Its extension chooses the format");
    add_optimise_options(control, options_);

    CLI::App& smoothing =
        add_command("smooth", smooth, "Smooth a path, and keep it clear of obstacles");
    add_robot(smoothing)->required();
    add_output(smoothing, "Its extension chooses the format");
    add_smooth_options(smoothing, options_);

    CLI::App& fitting =
        add_command("identify", identify, "Estimate inertias and friction from a log");
    add_robot(fitting)->required();
    fitting
        .add_option("LOG", options_.input, "Motion with its torques: a .csv, .npz, .json or .yaml")
        ->required();
    add_output(fitting, "A .urdf, or a .json report");
    add_identify_options(fitting, options_);
  }

  void add_screenshot() {
    CLI::App& app =
        add_command("screenshot", screenshot, "Draw the whole interface with no display");
    add_robot(app);
    add_output(app, "A .png");
    add_size_option(app, options_);
    app.add_option("--scale", options_.scale, "Of text and controls, as on a HiDPI display")
        ->check(between(0.5, 4));
    app.add_option("--tab", options_.tabs, "The tabs to bring forward")
        ->type_name("NAME,...")
        ->delimiter(',')
        ->allow_extra_args(false);
    app.add_flag("--fan", "Show a fan of other ways between the move's ends");
    app.add_flag("--reach", "Show where the tool can go");
    app.add_option("--frames", options_.frames,
                   "Play this many first; --json gives their median time")
        ->check(between(0, 1e6));
    app.add_option("--time", options_.time, "The timeline's place")
        ->type_name("S")
        ->check(between(0, most_duration));
    add_window_options(app);
  }

  void add_window_options(CLI::App& app) {
    add_simulation_options(app, options_);
    add_waypoint_options(app, options_);
    add_move_options(app, options_);
    add_planning_options(app, options_);
    CLI::Option* demo =
        app.add_option(
               "--demo", options_.demo,
               "A whole workspace: chaos, payload, drop, swing-up, lift, or a planner's name")
            ->type_name("NAME")
            ->group("Simulation");
    // A demo is a whole workspace.
    for (CLI::Option* other : app.get_options()) {
      const std::string& group = other->get_group();
      const bool is_workspace = group == "Simulation" || group == "Motion" || group == "Robot" ||
                                other->get_name() == "ROBOT";
      if (is_workspace && other != demo && other->get_name() != "--count") demo->excludes(other);
    }
  }

  void add_bench() {
    CLI::App& app = add_command("bench", bench, "Check and time kernels");
    app.add_option("--tuning", options_.tuning,
                   "NAME=VALUE pairs, or `default`, in place of a stored winner")
        ->type_name("TEXT");
    app.add_option("--seconds", options_.timing.seconds, "To time each case for")
        ->check(between(0, 3600));
    add_problem_options(app);
  }

  void add_tune() {
    CLI::App& app = add_command("tune", tune, "Find and store the fastest launch configurations");
    add_choice(app, "--search", options_.search.strategy,
               {{"budgeted", Strategy::budgeted}, {"exhaustive", Strategy::exhaustive}},
               "Budgeted unless given");
    app.add_option("--budget", options_.search.budget_seconds,
                   "For each case of a budgeted search; 10 unless given")
        ->type_name("S")
        ->check(between(0, 1e6));
    app.add_option("-o,--output", options_.output, "Every trial, as .csv or as T4 .json")
        ->type_name("FILE");
    app.add_flag("--dry-run", options_.dry_run, "Store no winners");
    app.add_flag("--list", options_.list,
                 "Tune nothing: list the stored winners, and export them with -o");
    add_problem_options(app);
  }

  void add_generate() {
    CLI::App& app =
        add_command("generate", generate, "Write kernels as a self-contained CUDA header");
    add_robot(app)->required();
    app.add_option("OPERATION", options_.kernels,
                   "Of `kinescope kernels`; the usual ten unless given");
    add_output(app, "A .cuh");
    app.add_option("--namespace", options_.name_space, "The robot's name unless given")
        ->type_name("NAME");
    add_batch_option(app,
                     "The sizes that launchers suit; 1024, 65536 and those tuned unless given");
    add_layout_option(app);
    add_convention_option(app, options_);
    const auto add_number = [&](const std::string& name, const char* help) {
      const auto set = [this, name](double value) { options_.numbers[name] = value; };
      app.add_option_function<double>("--" + name, set, help)->check(between(0, 1e6));
    };
    add_number("dt", "The seconds of step, its derivatives and rollout");
    add_number("margin", "For collision costs; 0.05 m unless given");
    add_number("relaxation", "For barriers; 1e-6 unless given");
    add_field_options(app, options_);
    add_robot_options(app, options_);
    app.remove_option(app.get_option("--wrench"));
    app.add_flag("--wrench", "Dynamics also take a wrench at the --frame")->group("Robot");
  }

  void add_batch_option(CLI::App& app, const char* help) {
    app.add_option("--batch", options_.batches, help)
        ->option_text("N,...")
        ->delimiter(',')
        ->allow_extra_args(false)
        ->check(between(1, 1e12));
  }

  void add_layout_option(CLI::App& app) {
    add_choice(app, "--layout", options_.layout,
               {{"batch-first", Layout::batch_first}, {"batch-last", Layout::batch_last}},
               "batch-last is a structure of arrays");
  }

  void add_problem_options(CLI::App& app) {
    app.option_defaults()->group("Problem");
    app.add_option("KERNEL", options_.kernels, "All, unless given");
    app.add_option("--robot", options_.robot, "The Panda, unless given")->type_name("ROBOT");
    add_batch_option(app, "Items in a launch");
    app.add_option("--shape", options_.item_shape,
                   "Of a vector kernel's row, or an image's channels")
        ->option_text("N[,N]")
        ->delimiter(',')
        ->expected(1, 2)
        ->allow_extra_args(false)
        ->check(between(1, 1e9));
    app.add_option("--number", options_.number,
                   "A kernel's scalar, exponent, length, factor or radius")
        ->check(between(-1e12, 1e12));
    app.add_flag("--cold", options_.timing.cold, "Flush the cache before each launch");
    app.add_flag("--no-graph{false}", options_.timing.graph,
                 "Launch one by one, not by graph replay");
    add_choice(
        app, "--memory", options_.timing.memory,
        {{"device", Memory::device}, {"pinned", Memory::pinned}, {"pageable", Memory::pageable}},
        "Where the arrays are. From host memory, a GPU's times include the transfers");
    add_layout_option(app);

    add_convention_option(app, options_);
    app.add_flag("--live-parameters", options_.live_parameters,
                 "Pass inertias in, as the window does");

    add_field_options(app, options_);

    add_robot_options(app, options_);
  }

  CLI::App app_{"A workbench for robot kernels. With no command, it opens the window.",
                "kinescope"};
  Options options_;
  Command command_ = open_window;
};

}  // namespace

int run(std::vector<std::string> arguments, const Console& console) {
  try {
    return Parser().run(std::move(arguments), console);
  } catch (const std::bad_alloc&) {
    console.err
        << "error: There is not enough memory. Give a smaller job, or close other programs.\n";
    return 1;
  } catch (const std::exception& error) {
    console.err << "error: " << error.what() << '\n';
    return 1;
  }
}

}  // namespace kinescope::cli
