#pragma once

#include <functional>

#include "engine/motion/workspace.hpp"
#include "kernels/control/task.hpp"

namespace kinescope {

inline constexpr size_t most_control_steps = 10'000;
inline constexpr size_t most_guesses = 4096;
inline constexpr size_t most_control_iterations = 100'000;
inline constexpr double least_control_duration = 1e-3;
inline constexpr double most_control_duration = 1e3;
inline constexpr double most_control_weight = 1e12;
/// A workspace's limits are all above zero, so a torque limit up to this stands for no motor.
inline constexpr double no_motor = 1e-4;

struct WeightKind {
  const char* name;  ///< As the command line has it.
  const char* title;
  const char* help;
  double ControlWeights::* member;
};

/// Those for each second, and then those at the end.
std::span<const WeightKind> weight_kinds();

/// A workspace's move and settings, as the optimiser takes them.
struct ControlProblem {
  /// Its own workspace has a duration and steps. Throws Error.
  explicit ControlProblem(const Workspace& given);

  /// The first is a smooth line to the goal, and the others pass through random poses.
  control::Knots guess(size_t index, unsigned seed) const;
  /// The cubic B-spline whose control points are the knots' positions, from rest to rest, with its
  /// inverse dynamics. Its positions, velocities and accelerations lie within the knots' own.
  Log curve_of(const control::Knots& knots) const;
  /// To go on from a curve that has other steps.
  control::Knots knots_on(const Log& curve) const;
  /// Whether the goal is the tool's place, in any posture.
  bool aims_tool() const;

  Workspace workspace;  ///< With no log, and with the limits that are in force.
  control::Task task;   ///< It has two steps fewer than the curve, which also sets off and stops.
  std::vector<std::string> notes;
  std::shared_ptr<class MotionKernels> kernels;

 private:
  /// `put` sets the state of a knot.
  control::Knots knots_from(const std::function<void(size_t, const struct StateRows&)>& put) const;

  std::vector<int> held_;  ///< Links whose joints stay still.
};

}  // namespace kinescope
