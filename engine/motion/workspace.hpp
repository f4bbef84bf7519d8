#pragma once

#include <memory>
#include <optional>

#include "engine/control/control_setup.hpp"
#include "engine/motion/log.hpp"
#include "engine/motion/move.hpp"
#include "engine/planning/planning_setup.hpp"
#include "engine/robot/load_robot.hpp"
#include "engine/scene/scene.hpp"
#include "engine/sensing/sensor.hpp"
#include "engine/simulation/setup.hpp"
#include "engine/smoothing/smoothing_setup.hpp"
#include "kernels/field/field.hpp"

namespace kinescope {

struct JointLosses {
  double damping = 0;
  double friction = 0;

  bool operator==(const JointLosses&) const = default;
};

/// How the robot is installed.
struct Setup {
  int tool = 0;
  double payload = 0;            ///< A point mass.
  glm::dvec3 payload_centre{0};  ///< In the tool's frame.
  ToolWrench wrench{};           ///< It acts throughout a move, a log or a simulation.
  glm::dvec3 gravity = Tree{}.gravity;
  glm::dvec3 base_position{0};
  glm::dvec3 base_rpy{0};
  std::map<int, double> rotor_inertias{};  ///< By link.
  std::map<int, double> link_masses{};     ///< A link's inertia changes in proportion.
  /// In place of the robot's, by link, as identification finds them. `link_masses` come after.
  std::map<int, Inertial> link_inertials{};
  std::map<int, JointLosses> joint_losses{};

  /// In place of the robot's, by velocity coordinate and place in `limit_kinds`.
  std::map<std::pair<int, int>, double> limits{};

  bool operator==(const Setup&) const = default;
};

/// All that the user has set up. It is one plain value, so undoing is keeping copies.
struct Workspace {
  std::shared_ptr<const Robot> robot;
  Setup setup;
  Move move;
  SimulationSetup simulation;
  std::shared_ptr<const Log> log;  ///< If there is one, it is shown and exported, not the move.

  Scene scene;                      ///< As it is when the move starts.
  std::optional<int> sphere_count;  ///< How many are fitted to the robot, unless it is left to us.
  Field field;
  std::vector<Sensor> sensors;
  ControlSetup control;
  SmoothingSetup smoothing;
  PlanningSetup planning;

  /// The robot at rest at its home.
  explicit Workspace(Robot loaded);
  bool operator==(const Workspace&) const = default;

  /// The robot's tree with the setup applied.
  Tree tree() const;
  /// The robot's, with the setup applied.
  std::vector<Limits> limits() const;
  /// Links whose joints move and are exported.
  std::vector<int> moving_joints() const;
  /// The tool follows the group, unless the user has chosen another.
  void choose_group(std::optional<int> group);
};

/// The Panda, reaching from one side to the other.
Workspace demo_workspace(const LoadOptions& options = {});

/// No control, no option and no workspace file goes beyond it.
inline constexpr double largest_setting = 1e6;
inline constexpr size_t most_samples = 10'000'000;
inline constexpr double least_duration = 1e-6;
inline constexpr double most_duration = 1e9;

/// Throws Error unless a trajectory can have that many.
void check_sample_count(size_t samples);

}  // namespace kinescope
