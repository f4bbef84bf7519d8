#pragma once

#include <limits>

#include "kernels/dynamics/tool_wrench.hpp"
#include "kernels/runtime/registry.hpp"
#include "kernels/trajectory/time_scaling.hpp"

namespace kinescope {

enum class Drive {
  passive,
  gravity,          ///< Torques that would hold it still.
  pd,               ///< Springs and dampers toward the move.
  computed_torque,  ///< The same feedback as accelerations, through the inverse dynamics.
  torques,          ///< Those of the `tau` input.
};

enum class Integrator { euler, rk4 };

/// The stops and the motor of one velocity coordinate. One that it lacks is infinite.
struct JointBounds {
  double lower = -std::numeric_limits<double>::infinity();
  double upper = std::numeric_limits<double>::infinity();
  double effort = std::numeric_limits<double>::infinity();

  bool operator==(const JointBounds&) const = default;
};

/// A point of a link, in its frame.
struct LinkPoint {
  int link = 0;
  glm::dvec3 point{0};

  bool operator==(const LinkPoint&) const = default;
};

/// A spring from a point of the robot to one of the world.
struct Pull {
  LinkPoint held;
  glm::dvec3 target{0};
};

/// What a rollout kernel is compiled for.
struct RolloutForm {
  Drive drive = Drive::torques;
  Integrator integrator = Integrator::euler;
  /// Of the line that PD and computed torque follow. With none, they follow the controls' parabola.
  std::optional<TimeScaling> scaling = TimeScaling::quintic;
  bool has_losses = true;             ///< The joints' damping and friction.
  std::vector<JointBounds> bounds{};  ///< Empty is none.
  std::vector<LinkPoint> contacts{};  ///< With the plane z = 0.
  bool can_be_pulled = false;
  bool has_tool_wrench = false;  ///< The controls', at the subject's frame.
  /// Each robot then has more inputs: a `payload` at the subject's frame that its controller does
  /// not know of, a factor on its `gain`s, and whether it has `diverged`, after which it stays.
  bool is_ensemble = false;

  bool operator==(const RolloutForm&) const = default;
};

/// What can change between launches. Each vector has a number for each coordinate, or none if the
/// form has no use for it.
struct RolloutControls {
  double step = 0.001;
  double time = 0;  ///< At the launch's start.

  // The move that PD and computed torque follow, and then hold the end of.
  std::vector<double> start{};
  std::vector<double> goal{};
  double duration = 1;
  /// A parabola leaves `start` at time zero with these.
  std::vector<double> velocity{};
  std::vector<double> acceleration{};
  std::vector<double> stiffness{};
  std::vector<double> damping{};

  /// What a torque at each joint meets with the others free: 1 / M⁻¹ of the diagonal.
  std::vector<double> free_inertia{};
  double stop_damping = 0;       ///< How hard a stop resists a speed into it.
  double contact_stiffness = 0;  ///< Of each point, in N/m.
  double ground_friction = 0.8;
  double pull_stiffness = 0;
  std::optional<Pull> pull{};
  ToolWrench tool_wrench{};
  glm::dvec3 payload_centre{0};  ///< Of an ensemble's, in the subject's frame.
};

/// Many steps of many robots in a launch. It takes `q` and `v`, and gives those, `diverged`, and
/// the last step's `a` and motors' `effort`. Its outputs may be its inputs.
KernelEntry rollout_entry(const RolloutForm& form = {});

/// For Kernel::set_parameters, after the tree's own if those are live.
std::vector<double> rollout_parameters(const Tree& tree, const RolloutControls& controls);

}  // namespace kinescope
