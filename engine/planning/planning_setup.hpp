#pragma once

#include <array>
#include <optional>
#include <string_view>

#include "kernels/dynamics/tree.hpp"

namespace kinescope {

enum class PlannerKind { rrt_connect, roadmap, potential_field, optimiser, mppi };

inline constexpr std::array planner_kinds{PlannerKind::rrt_connect, PlannerKind::roadmap,
                                          PlannerKind::potential_field, PlannerKind::optimiser,
                                          PlannerKind::mppi};

constexpr std::string_view to_string(PlannerKind kind) {
  return std::array{"rrt-connect", "roadmap", "potential-field", "optimiser",
                    "mppi"}[static_cast<size_t>(kind)];
}

/// A place in the world for a link's frame, or for a point that the link carries.
struct PoseGoal {
  int link = 0;
  Placement target{};
  glm::dvec3 offset{0};  ///< Of that point, in the link's frame.
  bool position_only = false;

  bool operator==(const PoseGoal&) const = default;
};

/// How to get from the move's start to its goal. A size that is not given suits the device.
struct PlanningSetup {
  PlannerKind planner = PlannerKind::rrt_connect;
  std::optional<PoseGoal> pose_goal{};  ///< In place of the move's goal.
  double time_limit = 5;
  unsigned seed = 0;
  bool shortens = true;
  /// RRT-Connect then searches with so many points a radian. The plan still gets the full check.
  std::optional<double> resolution{};
  std::optional<size_t> milestones{};  ///< Of the roadmap.
  std::optional<size_t> guesses{};     ///< That the optimiser improves at once.
  std::optional<size_t> rollouts{};    ///< In each of MPPI's frames.
  std::optional<size_t> horizon{};     ///< The steps of each of those.

  bool operator==(const PlanningSetup&) const = default;
};

}  // namespace kinescope
