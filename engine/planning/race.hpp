#pragma once

#include <functional>

#include "engine/compute/rounds.hpp"
#include "engine/planning/planning.hpp"

namespace kinescope::planning {

/// What is kept of one plan among many.
struct Attempt {
  PlannerKind planner = PlannerKind::rrt_connect;
  unsigned seed = 0;
  Outcome outcome = Outcome::out_of_time;
  std::string why{};
  Device device = Device::cpu;
  Plan::Seconds seconds{};
  size_t steps = 0;
  std::optional<Quality> quality{};  ///< If it is solved.

  /// Whether its start or its goal left nothing to search for.
  bool is_invalid() const;
};

Attempt attempt_of(Planning& planning, const Workspace& workspace, const Plan& plan);

/// How some attempts went. The spreads are of the solved ones, and zero if there are none.
struct Standing {
  size_t attempts = 0;  ///< The invalid ones included.
  size_t invalid = 0;
  size_t solved = 0;
  Spread searching{}, planning{};  ///< In seconds.
  Spread length{}, tool_length{}, roughness{}, clearance{}, duration{};

  size_t valid() const { return attempts - invalid; }
};

/// Of one planner's attempts, or of all.
Standing standing_of(std::span<const Attempt> attempts, std::optional<PlannerKind> planner = {});

inline constexpr size_t most_race_seeds = 100'000;

struct RaceSetup {
  std::vector<PlannerKind> planners{planner_kinds.begin(), planner_kinds.end()};
  size_t seeds = 10;  ///< They count up from the workspace's.

  bool operator==(const RaceSetup&) const = default;
};

/// Gives each planner the workspace's problem with each seed, a seed at a time, and has `tell` hear
/// of each as it ends. A cancel leaves out the attempt that it cuts short, and those after it.
std::vector<Attempt> race(Planning& planning, Workspace workspace, const RaceSetup& setup,
                          const std::function<void(const Attempt&, const Plan&)>& tell = {},
                          const PlanOptions& options = {});

}  // namespace kinescope::planning
