#pragma once

#include <cstddef>
#include <optional>

namespace kinescope {

/// What optimal control minimises on the way from the move's start to its goal.
struct ControlWeights {
  // For each second of the motion
  double position = 0;  ///< On the joints' squared distances from the goal.
  double velocity = 0.1;
  double effort = 1;  ///< On the squared torques, each as a share of its limit.
  double tool = 0;    ///< On the tool's squared distance from where the goal puts it.
  double limits = 1;  ///< On nearing a position or velocity limit.
  // At its end
  double final_position = 1000;
  double final_velocity = 100;
  double final_tool = 0;

  bool operator==(const ControlWeights&) const = default;
};

struct ControlSetup {
  static constexpr double usual_duration = 2;
  static constexpr size_t usual_steps = 200;

  std::optional<double> duration{};  ///< The usual, or what a quintic move needs if that is more.
  std::optional<size_t> steps{};     ///< The usual, or more for a joint with no motor.
  ControlWeights weights{};
  bool second_order = false;  ///< DDP, which adds the dynamics' second derivatives to iLQR.
  size_t guesses = 1;         ///< Optimised side by side. The cheapest is the answer.
  size_t most_iterations = 300;

  bool operator==(const ControlSetup&) const = default;
};

}  // namespace kinescope
