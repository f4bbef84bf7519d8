#pragma once

#include "engine/motion/leg.hpp"

namespace kinescope {

struct TimedLeg {
  std::shared_ptr<const Leg> leg;
  double begin = 0;
  double end = 0;
};

/// Where a Cartesian line cannot be followed. The move ends there.
struct DeadEnd {
  size_t pose = 0;  ///< The one that is not reached, the start being 0.
  glm::dvec3 place;
  std::string text;
};

/// The scene from some time on.
struct Stage {
  double begin = 0;
  Scene scene;
};

/// Where a move first meets something that it may not.
struct Impact {
  double time = 0;
  std::array<std::string, 2> parts;
};

/// A move, or a log, once it has been timed and checked against the limits and for collisions.
struct TimedMove {
  std::vector<double> start;
  std::vector<double> goal;        ///< Even if it is not reached.
  std::vector<TimedLeg> legs;      ///< The robot rests between them.
  std::shared_ptr<const Log> log;  ///< In place of legs.
  std::vector<double> arrivals;    ///< When each pose is reached.
  std::optional<DeadEnd> dead_end;
  std::vector<Stage> stages;     ///< The workspace's scene, and one more after each handover.
  std::optional<Impact> impact;  ///< It is among the violations too.

  size_t samples = 2;
  double shortest_duration = 0;
  std::string bottleneck;      ///< What sets the longest leg's duration.
  std::vector<Limits> limits;  ///< Those in force, with defaults and speed applied.
  std::vector<Violation> violations;
  std::vector<std::string> notes;

  double duration() const { return log ? log->time.back() - log->time.front() : legs.back().end; }
  /// Times count from its start. Past its end it is at rest.
  void sample(const Tree& tree, std::span<const double> times, const StateRows& states) const;
  const Scene& scene_at(double time) const;
  /// Of a move's coordinate. Jerk is zero where the acceleration steps.
  double peak(int coordinate, Quantity quantity) const;
  /// Whether one of the joint's coordinates breaks a limit: of that quantity, or of any.
  bool violates(const Joint& joint, std::optional<Quantity> quantity = {}) const;
};

/// `count` of them, the last being exactly `end`.
std::vector<double> even_times(double begin, double end, size_t count);

}  // namespace kinescope
