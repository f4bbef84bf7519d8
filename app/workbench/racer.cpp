#include "app/workbench/racer.hpp"

#include <mutex>

#include "app/workbench/navigator.hpp"

namespace kinescope {

struct Racer::Run {
  Run(Workspace posed, planning::RaceSetup chosen)
      : problem(std::move(posed)), setup(std::move(chosen)) {}

  const Workspace problem;
  const planning::RaceSetup setup;
  std::atomic<bool> is_cancelled = false;

  void work(const ComputeOptions& compute) {
    planning::Planning planners(problem, compute);
    const auto tell = [this](const planning::Attempt& attempt, const planning::Plan& /*plan*/) {
      const std::scoped_lock lock(mutex_);
      news_.push_back(attempt);
    };
    planning::race(planners, problem, setup, tell, {.cancel = &is_cancelled});
  }

  std::vector<planning::Attempt> take() {
    const std::scoped_lock lock(mutex_);
    return std::exchange(news_, {});
  }

 private:
  std::mutex mutex_;
  std::vector<planning::Attempt> news_;
};

void Racer::start() {
  cancel();
  entrants_ = {};
  ended_ = 0;
  run_ = std::make_shared<Run>(planning_problem_of(bench_.workspace), setup);
  bench_.jobs.start("Racing planners", [run = run_, compute = planning_compute_of(bench_)] {
    run->work(compute);
    return [] {};
  });
}

void Racer::cancel() {
  if (run_) run_->is_cancelled = true;
}

void Racer::follow() {
  if (!run_) return;
  for (planning::Attempt& attempt : run_->take()) {
    entrants_[static_cast<size_t>(attempt.planner)].attempts.push_back(std::move(attempt));
    ++ended_;
  }
  for (auto& [attempts, standing] : entrants_) {
    if (standing.attempts != attempts.size()) standing = planning::standing_of(attempts);
  }
}

std::optional<double> Racer::progress() const {
  if (run_.use_count() < 2) return std::nullopt;
  return 1.0 * ended_ / (run_->setup.seeds * run_->setup.planners.size());
}

bool Racer::is_stale() const {
  if (!run_) return false;
  Workspace now = planning_problem_of(bench_.workspace);
  // A race chooses these two itself.
  now.planning.planner = run_->problem.planning.planner;
  now.planning.seed = run_->problem.planning.seed;
  return now != run_->problem;
}

}  // namespace kinescope
