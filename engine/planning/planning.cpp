#include "engine/planning/planning.hpp"

#include <tbb/enumerable_thread_specific.h>

#include "engine/planning/finishing.hpp"
#include "engine/planning/rrt_connect.hpp"
#include "kernels/runtime/cpu_workers.hpp"
#include "kernels/runtime/profiler.hpp"

namespace kinescope::planning {
namespace {

/// What comes before and after a search.
struct Desk {
  Desk(const Workspace& workspace, const KernelConfig& config) : finisher(workspace, config) {}

  /// It also gives the seconds that it took.
  std::pair<Posed, double> pose(const Workspace& workspace, const PlanOptions& options) {
    const double begin = profiler::now();
    Posed posed = poser.pose(workspace, options.ignores_limits);
    posed.query.is_recorded = options.is_recorded;
    return {std::move(posed), profiler::now() - begin};
  }

  void finish(const Posed& posed, const Watch& watch, Plan& plan) {
    const double begin = profiler::now();
    if (plan.is_solved()) finisher.finish(posed, watch, plan);
    plan.seconds.finishing += profiler::now() - begin;
    plan.notes.insert(plan.notes.begin(), posed.notes.begin(), posed.notes.end());
    if (!plan.is_solved() && watch.is_cancelled()) {
      plan.outcome = Outcome::cancelled;
      plan.why = "Planning was cancelled.";
    } else if (!plan.is_solved() && plan.why.empty()) {
      plan.why = formatted("No path was found within the time limit of {:g} s.",
                           posed.query.workspace.planning.time_limit);
    }
  }

  Poser poser;
  Finisher finisher;
};

/// Small jobs are quicker without other threads.
KernelConfig on_one_thread(const ComputeOptions& compute) {
  KernelConfig config = compute.config(Device::cpu);
  config.threads = 1;
  return config;
}

bool searches_alike(const PlanningSetup& a, const PlanningSetup& b) {
  return a.planner == b.planner && a.shortens == b.shortens && a.resolution == b.resolution;
}

}  // namespace

struct Planning::State {
  State(const Workspace& workspace, ComputeOptions given)
      : compute(given),
        finder(workspace.tree(), compute.config(Device::cpu)),
        desk(workspace, on_one_thread(compute)) {}

  Planner& planner(PlannerKind kind) {
    const auto index = static_cast<size_t>(kind);
    constexpr std::array makers{make_rrt_connect, make_roadmap, make_field_descent, make_optimiser,
                                make_mppi};
    if (!planners[index]) planners[index] = makers[index]({compute, finder, desk.finisher.timer()});
    return *planners[index];
  }

  /// Another path may keep the limits that one broke, as by lifting a load nearer to the base. A
  /// path that was only sampled may have been found to collide.
  void try_other_paths(const Posed& posed, const Watch& watch, Plan& plan) {
    constexpr int most_tries = 4;
    if (posed.query.workspace.planning.planner != PlannerKind::rrt_connect) return;
    for (int tries = 1;
         tries <= most_tries && plan.outcome == Outcome::breaks_limits && !watch.is_over();
         ++tries) {
      Query query = posed.query;
      query.quest.seed += tries << 24;
      query.workspace.planning.resolution.reset();
      Plan next = planner(PlannerKind::rrt_connect).search(query, watch);
      desk.finish(posed, watch, next);
      plan.seconds.finishing += next.seconds.planning();
      next.seconds = plan.seconds;
      if (next.is_solved()) plan = std::move(next);
    }
  }

  ComputeOptions compute;
  PathFinder finder;
  Desk desk;
  std::array<std::unique_ptr<Planner>, planner_kinds.size()> planners;
};

Planning::Planning(const Workspace& workspace, const ComputeOptions& compute)
    : state_(std::make_unique<State>(workspace, compute)) {}

Planning::~Planning() = default;

Plan Planning::plan(const Workspace& workspace, const PlanOptions& options) {
  const profiler::Range range(profiler::Domain::work, "plan");
  const double begin = profiler::now();
  const Posed posed = state_->desk.pose(workspace, options).first;
  Planner& planner = state_->planner(workspace.planning.planner);
  if (!posed.failure) {
    planner.prepare(posed.query);
    state_->desk.finisher.prepare(posed);
  }
  const double prepared = profiler::now();
  const Watch watch(workspace.planning.time_limit, options.cancel);
  Plan plan = posed.failure ? *posed.failure : planner.search(posed.query, watch);
  plan.seconds.preparing += prepared - begin;
  state_->desk.finish(posed, watch, plan);
  state_->try_other_paths(posed, watch, plan);
  return plan;
}

std::vector<Plan> Planning::plan_all(std::span<const Workspace> workspaces,
                                     const PlanOptions& options) {
  std::vector<Plan> plans(workspaces.size());
  const auto is_batched = [&](const Workspace& one) {
    return one.planning.planner == PlannerKind::rrt_connect &&
           searches_alike(one.planning, workspaces[0].planning);
  };
  if (workspaces.size() < 2 || !std::ranges::all_of(workspaces, is_batched)) {
    std::ranges::transform(workspaces, plans.begin(),
                           [&](const Workspace& one) { return plan(one, options); });
    return plans;
  }

  const CpuWorkers workers(state_->compute.threads);
  tbb::enumerable_thread_specific<Desk> desks(workspaces[0], on_one_thread(state_->compute));
  const auto at_desks = [&](auto work) {
    workers.split(plans.size(), 4, [&](size_t first, size_t end) {
      for (size_t i = first; i < end; ++i) work(desks.local(), i);
    });
  };
  std::vector<std::optional<std::pair<Posed, double>>> posed(plans.size());
  at_desks([&](Desk& desk, size_t i) { posed[i] = desk.pose(workspaces[i], options); });

  std::vector<Query> queries;

  for (const auto& one : posed) {
    if (!one->first.failure) queries.push_back(one->first.query);
  }
  const Watch watch(unlimited, options.cancel);
  std::vector<Plan> searched;
  if (!queries.empty()) {
    auto& rrt = dynamic_cast<RrtConnect&>(state_->planner(PlannerKind::rrt_connect));
    rrt.prepare(queries);
    searched = rrt.search_all(queries, watch);
  }
  for (size_t i = 0, next = 0; i < plans.size(); ++i) {
    const auto& [own, seconds] = *posed[i];
    plans[i] = own.failure ? Plan(*own.failure) : std::move(searched[next++]);
    plans[i].seconds.preparing += seconds;
  }
  at_desks([&](Desk& desk, size_t i) { desk.finish(posed[i]->first, watch, plans[i]); });
  for (size_t i = 0; i < plans.size(); ++i)
    state_->try_other_paths(
        posed[i]->first,
        Watch(workspaces[i].planning.time_limit - plans[i].seconds.planning(), options.cancel),
        plans[i]);
  return plans;
}

Quality Planning::quality_of(const Workspace& workspace, const Plan& plan) {
  // Its world lacks the pairs that only rest against each other.
  Workspace planned = with_plan(workspace, plan);
  planned.planning.pose_goal.reset();
  Desk& desk = state_->desk;
  return desk.finisher.quality_of(desk.poser.pose(planned, true).query, plan.timed.value());
}

Workspace with_plan(Workspace workspace, const Plan& plan) {
  workspace.move = plan.move.value();
  workspace.log.reset();
  return workspace;
}

std::string_view to_string(Outcome outcome) {
  return std::array{"solved",        "start in collision", "goal in collision", "goal out of reach",
                    "local minimum", "out of time",        "breaks a limit",    "unsupported",
                    "cancelled"}[static_cast<size_t>(outcome)];
}

}  // namespace kinescope::planning
