#pragma once

#include "engine/motion/fingers.hpp"
#include "engine/motion/move_timer.hpp"

namespace kinescope {

/// Tries out ways for the tool to go on from one pose of a move, in the scene as it is by then.
class Scout {
 public:
  Scout(const Workspace& workspace, size_t pose);

  const Scene& scene() const { return trial_.scene; }
  const std::vector<double>& start() const { return start_; }
  const Fingers& fingers() const { return fingers_; }
  Placement tool_at(const std::vector<double>& q) const;
  // These two are in the tool's frame.
  const glm::dvec3& ahead() const { return ahead_; }
  /// How far the gripper and its load reach beyond the tool, that way.
  double overhang(const glm::dvec3& way) const;

  /// The posture nearest to the start, with the same grip.
  std::optional<std::vector<double>> reach(const Placement& target);
  /// The same posture, with the tool shifted.
  std::optional<std::vector<double>> shift(const std::vector<double>& q, const glm::dvec3& by);

  struct Advance {
    std::vector<double> q;
    double free_length = 0;
    std::optional<std::array<Part, 2>> met{};
  };
  /// The tool goes straight, and stops `gap` short of whatever it meets. None if it cannot go on.
  std::optional<Advance> advance(std::vector<double> q, const glm::dvec3& by, double gap);
  Waypoint close(const std::vector<double>& q) { return fingers_.closed(q, checker_); }

  /// What a move through those poses runs into, or empty.
  std::string fault_of(const std::vector<Waypoint>& poses);
  /// A free way from the start, which ends at rest at q. Throws Error if there is none.
  std::vector<Waypoint> way_to(const std::vector<double>& q) const;

 private:
  Workspace trial_;
  Tree tree_;
  std::vector<double> start_;
  Fingers fingers_;
  glm::dvec3 ahead_{0};
  std::vector<Ball> hand_;  ///< They cover the gripper and its load, in the tool's frame.
  Checker checker_;
  MoveTimer timer_;
};

}  // namespace kinescope
