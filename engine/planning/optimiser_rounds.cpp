#include "engine/planning/optimiser_rounds.hpp"

#include <glm/geometric.hpp>

#include <cmath>

#include "engine/motion/course.hpp"
#include "engine/motion/gripper.hpp"
#include "engine/motion/ground_rules.hpp"
#include "engine/motion/pace.hpp"
#include "engine/motion/violation.hpp"
#include "kernels/collision/extent.hpp"
#include "kernels/optimiser/penalty.hpp"

namespace kinescope::planning {
namespace {

/// The longest chain of links, with the shapes at its end.
double size_of(const Quest& quest) {
  std::vector<double> chains(quest.tree.links.size());
  for (size_t i = 1; i < chains.size(); ++i) {
    const Link& link = quest.tree.links[i];
    chains[i] = chains[link.parent] + glm::length(link.origin.translation);
  }
  double size = 1e-3;
  for (const Part& part : std::span(quest.world->parts).first(quest.world->carried)) {
    for (const Ball& ball : part.balls)
      size = std::max(size, chains[part.link] + glm::length(ball.centre) + ball.radius);
  }
  return size;
}

/// Its balls, less `trim`, become its solids.
void trim_to_spheres(Part& part, double trim) {
  part.solids.clear();
  part.excess = 0;
  for (Ball& ball : part.balls) {
    ball.radius = std::max(ball.radius - trim, 1e-3);
    part.solids.push_back({.placement = {.translation = ball.centre}, .radius = ball.radius});
  }
}

struct Mover {
  int index;  ///< In q.
  Limits limits;
  bool is_free;
};

/// The coordinates that have limits of their own, which a quaternion's have not. One that is all
/// but shut in, as a gripper's is, would make the descent stiff, and so keeps to its first guess.
std::vector<Mover> movers_of(const Query& query, const std::vector<Limits>& limits, double length) {
  const Quest& quest = query.quest;
  const std::vector<int> gripper = gripper_joints(query.workspace);
  std::vector<Mover> movers;
  for (const int link : quest.tree.independent_joints()) {
    const Joint& joint = quest.tree.links[link].joint;
    const bool is_steered = !joint.has_quaternion() && std::ranges::count(gripper, link) == 0;
    for (int k = 0; k < joint.position_count() - (joint.has_quaternion() ? 4 : 0); ++k) {
      const int i = joint.q_index + k;
      movers.push_back({i, limits[joint.v_index + k],
                        is_steered && quest.upper[i] - quest.lower[i] > 0.01 * length});
    }
  }
  return movers;
}

/// The torque limits, if gravity comes near one in any of some random poses. Otherwise none.
std::vector<double> efforts_to_mind(const Quest& quest, const std::vector<Limits>& limits,
                                    MotionKernels& kernels) {
  constexpr size_t poses = 256;
  std::minstd_rand random(limits.size());  // The same draws each time.
  std::vector<double> q(poses * quest.start.size());
  for (size_t i = 0; i < q.size(); ++i) {
    const size_t k = i % quest.start.size();
    q[i] = std::lerp(quest.lower[k], quest.upper[k], 1.0 * random() / std::minstd_rand::max());
  }
  const std::vector<double> rest(poses * limits.size());
  bool is_heavy = false;
  for (size_t i = 0; const double load : kernels.torques(q, rest, rest))
    is_heavy |= std::abs(load) > optimiser::easy_load * limits[i++ % limits.size()].effort;
  std::vector<double> efforts(is_heavy ? limits.size() : 0);
  for (size_t k = 0; k < efforts.size(); ++k) efforts[k] = limits[k].effort;
  return efforts;
}

/// Empty if there is none.
std::string overload_at(std::span<const double> q, const std::vector<Limits>& limits,
                        MotionKernels& kernels) {
  const Tree& tree = kernels.tree();
  const std::vector<double> rest(limits.size());
  const std::vector<double> loads = kernels.torques(q, rest, rest);
  for (const Coordinate& coordinate : velocity_coordinates(tree, tree.independent_joints())) {
    const double load = std::abs(loads[coordinate.index]);
    const double limit = limits[coordinate.index].effort;
    if (exceeds(load, limit))
      return over_limit(coordinate, Quantity::torque, load, limit, resting_remark(kernels)).text;
  }
  return "";
}

}  // namespace

Burden burden_of(const Query& query, MotionKernels& kernels) {
  kernels.apply_setup(query.workspace);
  Workspace direct = query.workspace;
  Burden burden;
  for (const std::vector<double>& goal : query.quest.goals) {
    set_poses(direct.move, {{query.quest.start}, {goal}});
    const std::vector<Limits> limits = GroundRules(direct, kernels).limits;
    burden.overload = overload_at(goal, limits, kernels);
    if (!burden.overload.empty() && !query.ignores_limits) continue;
    burden.goals.push_back(goal);
    if (burden.goals.size() > 1) continue;
    burden.limits = limits;
    burden.efforts = efforts_to_mind(query.quest, limits, kernels);
  }
  return burden;
}

Round round_at(int index) {
  if (index == 0) return {16, 64, 60, 0.015, 4, 0.4};
  constexpr std::array later{Round{16, 64, 80, 0.01, 40, 0.2}, Round{32, 128, 120, 0.007, 100, 0},
                             Round{32, 256, 200, 0.003, 200, 0.1}};
  return later[(index - 1) % later.size()];
}

/// Links are built to pass close to each other, so they get less room than obstacles do. Smaller
/// spheres in a wider margin give that, as both of a pair are smaller.
Cushioned cushioned(const Quest& quest, const Round& round) {
  const double room = std::min(round.margin * size_of(quest), 1.0);
  const double shaved = 0.5 * room;
  World world = *quest.world;
  for (Part& part : world.parts) {
    for (Ball& ball : part.balls) ball.radius -= shaved + round.trim * part.excess;
  }
  return {std::make_shared<World>(std::move(world)), room + shaved, room};
}

std::shared_ptr<const World> roughened(const Quest& quest, Checker& checker) {
  constexpr double trim = 0.7;  // With much less, a wrist's spheres stop it turning.
  constexpr double least_clearance = 0.002;
  const auto is_exact = [](const Part& part) { return is_made_of_spheres(part.solids); };
  if (std::ranges::all_of(std::span(quest.world->parts).first(quest.world->carried), is_exact))
    return nullptr;
  World world = *quest.world;
  for (Part& part : std::span(world.parts).first(world.carried))
    trim_to_spheres(part, trim * part.excess);
  std::vector<double> ends = quest.start;
  for (const std::vector<double>& goal : quest.goals)
    ends.insert(ends.end(), goal.begin(), goal.end());

  std::shared_ptr<const World> free;
  for (int tries = 0; tries < 24 && !free; ++tries) {
    checker.follow(std::make_shared<World>(world));
    free = checker.world();
    for (const Nearest& nearest : checker.nearest(ends)) {
      if (nearest.clearance > least_clearance || !nearest.parts) continue;
      free.reset();
      const auto [part, other] = *nearest.parts;
      if (std::cmp_less(other, world.carried)) {
        world.set_checked(part, other, false);
        continue;
      }
      trim_to_spheres(world.parts[part], 2 * least_clearance - nearest.clearance);
      break;  // The other ends may be free now too.
    }
  }
  checker.follow(quest.world);
  return free;
}

optimiser::Objective objective_of(const Query& query, const std::vector<Limits>& limits,
                                  const optimiser::Points& way, const Round& round, double room) {
  const Quest& quest = query.quest;
  const Pacing method = query.workspace.move.method;
  std::vector<double> travel(quest.start.size());
  for (size_t i = 1; i < way.size(); ++i) {
    for (size_t k = 0; k < travel.size(); ++k) travel[k] += std::abs(way[i][k] - way[i - 1][k]);
  }
  const double square =
      std::max(std::inner_product(travel.begin(), travel.end(), travel.begin(), 0.0), 1e-12);
  const double length = std::sqrt(square);

  const std::vector<Mover> movers = movers_of(query, limits, length);
  double duration = 1e-3;  // That of a quintic line as long.
  for (const auto& [index, own, is_free] : movers) {
    const double far = travel[index];
    duration = std::max({duration, 1.875 * far / own.velocity,
                         std::sqrt(5.77 * far / own.acceleration), std::cbrt(60 * far / own.jerk)});
  }

  std::vector<optimiser::Bounds> bounds(travel.size());
  for (const auto& [index, own, is_free] : movers) {
    const auto per = [&](double limit, int order) -> float {
      return 1 / (limit * std::pow(duration, order));
    };
    const double range = std::min(quest.upper[index] - quest.lower[index], 2 * length);
    bounds[index] = {static_cast<float>(quest.lower[index]),
                     static_cast<float>(quest.upper[index]),
                     static_cast<float>(is_free ? 100 / range : 0),
                     per(own.velocity, 1),
                     per(own.acceleration, 2),
                     method == Pacing::quintic ? per(own.jerk, 3) : 0,
                     is_free};
  }
  return {.bounds = std::move(bounds),
          .scaling = scaling_of(method),
          .weights = {.length = static_cast<float>(0.3 / square),
                      .bend = static_cast<float>(0.03 / square),
                      .collision = static_cast<float>(2 * round.firmness / (room * room)),
                      .stops = 0.5F},
          .sample_count = round.sample_count,
          .longest_step = 0.05 * length};
}

void bend(optimiser::Curve& curve, const optimiser::Objective& objective, std::mt19937& random) {
  std::uniform_real_distribution<float> share(-1, 1);
  const float size = 6 * objective.longest_step * std::abs(share(random));
  for (size_t row = 0; row < objective.bounds.size(); ++row) {
    const optimiser::Bounds& bounds = objective.bounds[row];
    if (bounds.is_free == 0) continue;
    const float own = std::min(size, (bounds.upper - bounds.lower) / 4);
    for (const int wave : {1, 2, 3})
      curve.terms[row * curve.term_count + 1 + wave] += own * share(random) / (wave * wave);
  }
}

}  // namespace kinescope::planning
