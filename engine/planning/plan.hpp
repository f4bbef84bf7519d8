#pragma once

#include "engine/motion/timed_move.hpp"
#include "engine/motion/workspace.hpp"
#include "kernels/runtime/device.hpp"

namespace kinescope::planning {

enum class Outcome {
  solved,
  start_collides,
  goal_collides,
  goal_out_of_reach,  ///< Of the arm, or of the joints' limits.
  local_minimum,
  out_of_time,
  breaks_limits,  ///< A free path was found, but no timing of it keeps them.
  unsupported,    ///< This planner cannot move a joint that the goal does.
  cancelled,
};

/// "solved", "start in collision" and so on.
std::string_view to_string(Outcome outcome);

/// A line through joint space that a search drew: a branch, an edge, a guess or a rollout.
struct Stroke {
  std::vector<double> q;  ///< Two rows or more.
  int step = 0;           ///< At which it appears.
  bool lasts = true;      ///< If not, it is there for that step only.
  int family = 0;         ///< Such as which tree it belongs to.
  std::optional<double> cost{};
};

/// What a replay shows, in order of `step`. A planner thins it to about `most_strokes`.
using Strokes = std::vector<Stroke>;
inline constexpr size_t most_strokes = 20'000;

struct Quality {
  double length = 0;       ///< In joint space.
  double tool_length = 0;  ///< In metres.
  double roughness = 0;    ///< Radians through which the path's direction turns, in joint space.
  double clearance = 0;    ///< The least.
  double duration = 0;
};

struct Plan {
  Outcome outcome = Outcome::out_of_time;
  std::string why{};  ///< A sentence, unless it is solved.
  /// The planner's own points, start first. After a failure they are its best attempt, which is one
  /// pose if that pose is what is wrong.
  Path::Points path{};
  /// Only a solved plan has these two. It has no violations, along its whole timed curve.
  std::optional<Move> move{};
  std::optional<TimedMove> timed{};

  Device device = Device::cpu;
  struct Seconds {
    double preparing = 0;  ///< Compiling, fitting spheres, taking up the scene, inverse kinematics.
    double searching = 0;  ///< Up to the first free path.
    double improving = 0;  ///< Shortening or optimising it.
    double finishing = 0;  ///< Timing it, and checking the timed curve.

    double planning() const { return searching + improving + finishing; }
  } seconds{};
  size_t steps = 0;  ///< The planner's iterations.
  Strokes strokes{};
  std::vector<std::string> notes{};

  bool is_solved() const { return outcome == Outcome::solved; }
};

}  // namespace kinescope::planning
