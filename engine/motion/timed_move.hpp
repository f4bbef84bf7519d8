#pragma once

#include "engine/motion/survey.hpp"

namespace kinescope {

enum class Quantity { position, velocity, acceleration, jerk, torque };

std::string_view to_string(Quantity quantity);
/// "rad/s²", or "m/s²" for a length.
std::string unit_of(Quantity quantity, bool is_length);

struct Violation {
  int coordinate = 0;  ///< Into v.
  Quantity quantity = Quantity::position;
  std::string text;
};

/// A move once it has been timed and checked against the limits.
struct TimedMove {
  Line line;
  size_t samples = 2;
  double shortest_duration = 0;
  std::string bottleneck;      ///< What sets the shortest duration: "acceleration of elbow".
  std::vector<Limits> limits;  ///< Those in force, with defaults and speed applied.
  std::vector<Violation> violations;
  std::vector<std::string> notes;

  double duration() const { return line.duration; }
  /// Whether one of the joint's coordinates breaks a limit: of that quantity, or of any.
  bool violates(const Joint& joint, std::optional<Quantity> quantity = {}) const;
};

/// The kernels must have the workspace's setup. Throws Error on a speed or duration out of range.
TimedMove time_move(const Workspace& workspace, MotionKernels& kernels, Survey& survey);

}  // namespace kinescope
