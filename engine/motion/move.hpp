#pragma once

#include <array>
#include <optional>
#include <string>
#include <vector>

namespace kinescope {

/// How progress along a path is timed, from each stop to the next.
enum class Pacing { quintic, cubic, optimal };

inline constexpr std::array pacings{Pacing::quintic, Pacing::cubic, Pacing::optimal};

constexpr std::string_view to_string(Pacing pacing) {
  return std::array{"quintic", "cubic", "optimal"}[static_cast<size_t>(pacing)];
}

/// How a pose is reached from the one before it.
enum class Route {
  joint,      ///< In joint space: by a spline, which between two stops is a line.
  cartesian,  ///< With the tool on a straight line, from rest to rest.
};

constexpr std::string_view to_string(Route route) {
  return route == Route::joint ? "joint" : "cartesian";
}

/// A link takes hold of a scene's object, or the object is let go where it is.
struct Handover {
  std::string object;
  std::optional<int> holder{};  ///< None is a release.

  bool operator==(const Handover&) const = default;
};

struct Waypoint {
  std::vector<double> q;
  Route route = Route::joint;
  std::optional<double> pause{};  ///< In seconds, at rest. With none, the robot passes through.

  std::optional<Handover> handover{};  ///< The robot stops for it.

  bool operator==(const Waypoint&) const = default;
};

inline constexpr size_t most_waypoints = 200;
inline constexpr double longest_pause = 3600;

/// A motion from rest to rest, as the user asks for it.
struct Move {
  std::vector<double> start;
  std::vector<double> goal;
  std::vector<Waypoint> waypoints{};  ///< Between those two.
  Route route = Route::joint;         ///< To the goal.
  Pacing method = Pacing::quintic;
  /// Pauses included. The shortest that keeps the limits, unless given.
  std::optional<double> duration{};
  std::optional<size_t> samples{};  ///< About 100 a second, unless given.
  double speed = 1;                 ///< The share of each velocity, acceleration and jerk limit.
  std::optional<int> group{};       ///< Into Robot::groups. None moves every joint.

  bool operator==(const Move&) const = default;

  bool goes_nowhere() const { return start == goal && waypoints.empty(); }
  /// Whether it is one line in joint space, timed by a polynomial.
  bool is_line() const {
    return waypoints.empty() && route == Route::joint && method != Pacing::optimal;
  }
};

}  // namespace kinescope
