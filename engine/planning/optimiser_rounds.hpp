#pragma once

#include "engine/planning/query.hpp"
#include "kernels/optimiser/descent.hpp"

// What the optimiser starts from, and what it weighs, in each round of a search.
namespace kinescope::planning {

/// Later rounds are for problems that earlier ones fail: they have finer curves, and less margin.
struct Round {
  int term_count, sample_count, iterations;
  double margin;    ///< As a share of the robot's size.
  double firmness;  ///< The cost of touching all along.
};

Round round_at(int index);

/// A world for `collision-cost`, and the margin to give it.
struct Cushioned {
  std::shared_ptr<const World> world;
  double margin;
  double room;  ///< What is then kept from obstacles.
};

Cushioned cushioned(const Quest& quest, const Round& round);

/// `way` is a path that shows the motion's size. `limits` are those in force.
optimiser::Objective objective_of(const Query& query, const std::vector<Limits>& limits,
                                  const optimiser::Points& way, const Round& round, double room);

/// The curves of those paths, and then random bends of them.
std::vector<optimiser::Guess> guesses_from(std::span<const optimiser::Points> paths, size_t count,
                                           const optimiser::Objective& objective, int term_count,
                                           unsigned seed);

}  // namespace kinescope::planning
