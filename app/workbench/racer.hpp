#pragma once

#include "app/workbench/workbench.hpp"
#include "engine/planning/race.hpp"

namespace kinescope {

/// What the Race tab's controls do. It draws nothing.
class Racer {
 public:
  /// One planner's part in a race.
  struct Entrant {
    std::vector<planning::Attempt> attempts;
    planning::Standing standing;
  };

  explicit Racer(Workbench& bench) : bench_(bench) {}
  ~Racer() { cancel(); }
  Racer(const Racer&) = delete;
  Racer& operator=(const Racer&) = delete;

  planning::RaceSetup setup;

  /// On the workspace's problem as it is now. Later edits do not reach the race.
  void start();
  void cancel();
  /// Takes up the attempts that have ended since the last call.
  void follow();

  /// The share that is done, while it runs.
  std::optional<double> progress() const;
  const Entrant& entrant(PlannerKind planner) const {
    return entrants_[static_cast<size_t>(planner)];
  }
  /// Whether the results are for a problem that has changed since.
  bool is_stale() const;

 private:
  struct Run;

  Workbench& bench_;
  std::shared_ptr<Run> run_;  ///< Its job shares it.
  std::array<Entrant, planner_kinds.size()> entrants_;
  size_t ended_ = 0;
};

}  // namespace kinescope
