#pragma once

#include "app/workbench/workbench.hpp"
#include "engine/compute/compute_options.hpp"
#include "engine/motion/export_options.hpp"
#include "engine/motion/workspace.hpp"
#include "engine/robot/load_robot.hpp"
#include "engine/tuning/tuner.hpp"
#include "kernels/runtime/buffer.hpp"

namespace kinescope::cli {

/// What only `sense` takes.
struct SenseOptions {
  std::vector<std::string> sensors;
  std::vector<std::string> stages;
  std::map<std::string, double> optics;  ///< By the names of `for_each_setting`.
  std::vector<double> size;
  std::optional<double> rate;
  std::optional<std::string> link;
  std::vector<double> position, rpy, look_at;
  std::string product;
  std::optional<unsigned> frame;
  bool in_sensor_frame = false;
};

/// What `plan` takes, and of that the window some.
struct PlanningOptions {
  std::filesystem::path request;
  std::filesystem::path problems;
  std::vector<double> pose;
  std::vector<PlannerKind> planners;
  PlanningSetup setup;
  std::string format = "csv";  ///< Of a folder's trajectories.
};

/// The command line. Each command reads the part that it declares.
struct Options {
  std::string robot;  ///< Empty is the Panda demo.
  /// The options that were given, by name, with the heading that --help lists each under.
  std::map<std::string, std::string> given;
  LoadOptions load;
  ComputeOptions compute;
  bool json = false;
  std::filesystem::path input;
  std::filesystem::path output;
  std::filesystem::path trace;

  // Setup
  std::string frame;
  std::vector<double> tool_offset;
  std::vector<double> payload;  ///< Its mass, and its centre if that is given.
  std::vector<double> wrench;
  std::vector<double> gravity;
  std::vector<double> base;
  std::string rotor_inertia;
  std::string link_mass;

  // Scene and field
  std::optional<std::string> scene;
  std::optional<int> sphere_count;
  std::vector<double> field_goal;
  Field field;

  // Move
  std::optional<std::string> from;
  std::optional<std::string> to;
  std::string group;
  Move move;
  std::vector<std::pair<std::string, std::string>> steps;  ///< Waypoints' options, in their order.
  ExportOptions exporting;

  // Inverse kinematics
  std::optional<size_t> seeds;
  bool position_only = false;

  // Simulation
  SimulationSetup simulation;
  std::optional<Drive> drive;
  std::optional<double> duration;
  std::optional<size_t> substeps;
  std::string demo;

  SenseOptions sense;
  ControlSetup control;
  std::vector<std::string> torque_limits;  ///< NAME=VALUE pairs.
  SmoothingSetup smoothing;
  PlanningOptions planning;

  // Kernels
  std::string operation;
  Convention convention = Convention::pinocchio;
  std::optional<double> time_step;
  std::vector<std::string> kernels;
  std::vector<size_t> batches{1024};
  std::vector<size_t> item_shape;
  std::optional<double> number;
  Layout layout = Layout::batch_first;
  bool live_parameters = false;
  TimingOptions timing;
  std::optional<std::string> tuning;
  TuneOptions search;
  bool list = false;
  bool dry_run = false;
  bool measure = false;
  unsigned seed = 0;

  // Generated headers
  std::optional<std::string> name_space;
  std::map<std::string, double> numbers;  ///< By kernels' `number_name`.

  // Window
  std::vector<int> size{1600, 1000};
  float scale = 1;
  int frames = 0;
  std::vector<std::string> tabs;
  std::optional<double> time;

  /// Whether any option under that heading was given.
  bool gives_any(std::string_view heading) const;
  /// Whether any option adds to the robot's or the file's workspace.
  bool edits_workspace() const;
};

/// Loads the robot or the workspace, and applies what the options give.
WorkspaceFile workspace_file_from(const Options& options, bool with_visuals);
Workspace workspace_from(const Options& options, bool with_visuals);

/// Applies that request, if there is one, and then the options about planning. Returns notes.
std::vector<std::string> apply_planning(const Options& options,
                                        const std::filesystem::path& request, Workspace& workspace);

WorkbenchOptions workbench_options(const Options& options);

}  // namespace kinescope::cli
