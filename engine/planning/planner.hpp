#pragma once

#include "engine/compute/compute_options.hpp"
#include "engine/planning/plan.hpp"
#include "engine/planning/query.hpp"

namespace kinescope {
class MoveTimer;
class PathFinder;
}  // namespace kinescope

namespace kinescope::planning {

/// What all of a robot's planners share. It outlives them.
struct Toolkit {
  const ComputeOptions& compute;
  PathFinder& finder;  ///< On the CPU.
  MoveTimer& timer;    ///< The judge of every plan.
};

/// One way to search, for one robot. It keeps its kernels, and whatever else helps the next query.
class Planner {
 public:
  virtual ~Planner() = default;

  /// Does any compiling that a query needs, which the time limit does not count.
  virtual void prepare(const Query& /*query*/) {}

  /// Gives a free `path` from exactly the start to exactly a goal, which `Planning` then rounds,
  /// times and checks. Or it gives a `move` as well, which is only timed and checked. On failure it
  /// gives its best attempt, and `why` may be left empty if the watch ran out. It must look at the
  /// watch every 20 ms or sooner.
  virtual Plan search(const Query& query, const Watch& watch) = 0;
};

std::unique_ptr<Planner> make_rrt_connect(const Toolkit& toolkit);
std::unique_ptr<Planner> make_roadmap(const Toolkit& toolkit);
std::unique_ptr<Planner> make_field_descent(const Toolkit& toolkit);
std::unique_ptr<Planner> make_optimiser(const Toolkit& toolkit);
std::unique_ptr<Planner> make_mppi(const Toolkit& toolkit);

}  // namespace kinescope::planning
