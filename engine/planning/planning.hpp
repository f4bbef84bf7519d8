#pragma once

#include <atomic>

#include "engine/compute/compute_options.hpp"
#include "engine/planning/plan.hpp"

namespace kinescope::planning {

inline constexpr double longest_time_limit = 3600;

struct PlanOptions {
  bool is_recorded = false;  ///< Whether to keep strokes.
  const std::atomic<bool>* cancel = nullptr;
  /// Lets the goal lie past a joint's limit, and a solved plan have violations other than a
  /// collision.
  bool ignores_limits = false;
};

/// Plans for one robot, and keeps the kernels and roadmaps that make the next plan quick. Use it
/// from one thread at a time. Its functions throw Error on settings that are out of range.
class Planning {
 public:
  Planning(const Workspace& workspace, const ComputeOptions& compute);
  ~Planning();

  /// From the move's start to its goal, as `workspace.planning` asks. The move's waypoints and any
  /// log are passed over.
  Plan plan(const Workspace& workspace, const PlanOptions& options = {});
  /// RRT-Connect searches them all at once.
  std::vector<Plan> plan_all(std::span<const Workspace> workspaces,
                             const PlanOptions& options = {});

  /// Of a solved plan for that workspace.
  Quality quality_of(const Workspace& workspace, const Plan& plan);

 private:
  struct State;
  std::unique_ptr<State> state_;
};

/// The workspace with a solved plan as its move.
Workspace with_plan(Workspace workspace, const Plan& plan);

}  // namespace kinescope::planning
