#pragma once

#include <random>

#include "engine/collision/checker.hpp"
#include "engine/motion/motion_kernels.hpp"
#include "engine/planning/query.hpp"
#include "kernels/optimiser/descent.hpp"

// What the optimiser starts from, and what it weighs, in each round of a search.
namespace kinescope::planning {

/// What gravity asks of a query.
struct Burden {
  Path::Points goals;           ///< Those that the motors can hold.
  std::string overload;         ///< If there are none, why.
  std::vector<Limits> limits;   ///< In force on the way to the first.
  std::vector<double> efforts;  ///< The torque limits, unless gravity keeps well under them.
};

Burden burden_of(const Query& query, MotionKernels& kernels);

/// Later rounds are for problems that earlier ones fail: they have finer curves, and less margin.
struct Round {
  int term_count, sample_count, iterations;
  double margin;    ///< As a share of the robot's size.
  double firmness;  ///< The cost of touching all along.
  double trim;      ///< The share of their excess that is taken off fitted spheres.
};

Round round_at(int index);

/// A world for `collision-cost`, and the margin to give it.
struct Cushioned {
  std::shared_ptr<const World> world;
  double margin;
  double room;  ///< What is then kept from obstacles.
};

Cushioned cushioned(const Quest& quest, const Round& round);

/// With the robot's trimmed spheres as its true shapes, which are far quicker to search among.
/// They are trimmed further until the start and the goals are free. Null if the robot is made of
/// spheres already, or if that fails. The checker must follow the quest, and is left so.
std::shared_ptr<const World> roughened(const Quest& quest, Checker& checker);

/// `way` is a path that shows the motion's size. `limits` are those in force.
optimiser::Objective objective_of(const Query& query, const std::vector<Limits>& limits,
                                  const optimiser::Points& way, const Round& round, double room);

/// At random, for a guess that another has begun from.
void bend(optimiser::Curve& curve, const optimiser::Objective& objective, std::mt19937& random);

}  // namespace kinescope::planning
