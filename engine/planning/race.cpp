#include "engine/planning/race.hpp"

#include "kernels/runtime/error.hpp"

namespace kinescope::planning {

bool Attempt::is_invalid() const {
  return outcome == Outcome::start_collides || outcome == Outcome::goal_collides ||
         outcome == Outcome::goal_out_of_reach;
}

Attempt attempt_of(Planning& planning, const Workspace& workspace, const Plan& plan) {
  return {workspace.planning.planner,
          workspace.planning.seed,
          plan.outcome,
          plan.why,
          plan.device,
          plan.seconds,
          plan.steps,
          plan.is_solved() ? std::optional(planning.quality_of(workspace, plan)) : std::nullopt};
}

Standing standing_of(std::span<const Attempt> attempts, std::optional<PlannerKind> planner) {
  Standing standing;
  std::vector<const Attempt*> solved;
  for (const Attempt& attempt : attempts) {
    if (planner && attempt.planner != *planner) continue;
    ++standing.attempts;
    if (attempt.is_invalid()) ++standing.invalid;
    if (attempt.quality) solved.push_back(&attempt);
  }
  standing.solved = solved.size();
  if (solved.empty()) return standing;

  const auto spread = [&](const std::function<double(const Attempt*)>& measure) {
    std::vector<double> values(solved.size());
    std::ranges::transform(solved, values.begin(), measure);
    return spread_of(std::move(values));
  };
  const auto spread_in = [&](double Quality::* member) {
    return spread([&](const Attempt* attempt) { return *attempt->quality.*member; });
  };
  standing.searching = spread([](const Attempt* attempt) { return attempt->seconds.searching; });
  standing.planning = spread([](const Attempt* attempt) { return attempt->seconds.planning(); });
  standing.length = spread_in(&Quality::length);
  standing.tool_length = spread_in(&Quality::tool_length);
  standing.roughness = spread_in(&Quality::roughness);
  standing.clearance = spread_in(&Quality::clearance);
  standing.duration = spread_in(&Quality::duration);
  return standing;
}

std::vector<Attempt> race(Planning& planning, Workspace workspace, const RaceSetup& setup,
                          const std::function<void(const Attempt&, const Plan&)>& tell,
                          const PlanOptions& options) {
  if (setup.seeds < 1 || setup.seeds > most_race_seeds)
    throw Error("A race has from 1 to {} seeds, not {}.", most_race_seeds, setup.seeds);
  std::vector<Attempt> attempts;
  for (size_t round = 0; round < setup.seeds; ++round, ++workspace.planning.seed) {
    for (const PlannerKind planner : setup.planners) {
      workspace.planning.planner = planner;
      const Plan plan = planning.plan(workspace, options);
      if (plan.outcome == Outcome::cancelled || (options.cancel != nullptr && *options.cancel))
        return attempts;
      attempts.push_back(attempt_of(planning, workspace, plan));
      if (tell) tell(attempts.back(), plan);
    }
  }
  return attempts;
}

}  // namespace kinescope::planning
