#include "engine/planning/optimiser_rounds.hpp"

#include <glm/geometric.hpp>

#include <cmath>
#include <random>

#include "engine/motion/gripper.hpp"
#include "engine/motion/pace.hpp"

namespace kinescope::planning {
namespace {

/// The longest chain of links, with the shapes at its end.
double size_of(const Quest& quest) {
  std::vector<double> chains;
  for (const Link& link : quest.tree.links)
    chains.push_back(link.parent < 0 ? 0
                                     : chains[link.parent] + glm::length(link.origin.translation));
  double size = 1e-3;
  for (const Part& part : std::span(quest.world->parts).first(quest.world->carried)) {
    for (const Ball& ball : part.balls)
      size = std::max(size, chains[part.link] + glm::length(ball.centre) + ball.radius);
  }
  return size;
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

}  // namespace

Round round_at(int index) {
  if (index == 0) return {16, 64, 60, 0.015, 4};
  constexpr std::array later{Round{16, 64, 80, 0.01, 40}, Round{32, 128, 120, 0.007, 100},
                             Round{32, 256, 200, 0.003, 200}};
  return later[(index - 1) % later.size()];
}

/// Links are built to pass close to each other, so they get less room than obstacles do. Smaller
/// spheres in a wider margin give that, as both of a pair are smaller.
Cushioned cushioned(const Quest& quest, const Round& round) {
  const double room = std::min(round.margin * size_of(quest), 1.0);
  const double shaved = 0.5 * room;
  World world = *quest.world;
  for (Part& part : world.parts) {
    for (Ball& ball : part.balls) ball.radius -= shaved + 0.4 * part.excess;
  }
  return {std::make_shared<World>(std::move(world)), room + shaved, room};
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
                      .stops = static_cast<float>(0.5)},
          .sample_count = round.sample_count,
          .longest_step = 0.05 * length};
}

std::vector<optimiser::Guess> guesses_from(std::span<const optimiser::Points> paths, size_t count,
                                           const optimiser::Objective& objective, int term_count,
                                           unsigned seed) {
  std::vector<optimiser::Guess> all;
  for (const optimiser::Points& path : paths.first(std::min(count, paths.size())))
    all.push_back({optimiser::Curve::near(path, term_count)});

  std::mt19937 random(seed);
  std::uniform_real_distribution<float> share(-1, 1);
  while (all.size() < count) {
    optimiser::Curve curve = all[all.size() % paths.size()].curve;
    const float size = 6 * objective.longest_step * share(random);
    for (size_t row = 0; row < objective.bounds.size(); ++row) {
      const optimiser::Bounds& bounds = objective.bounds[row];
      if (bounds.is_free == 0) continue;
      const float own = std::min(std::abs(size), (bounds.upper - bounds.lower) / 4);
      for (const int wave : {1, 2, 3})
        curve.terms[row * term_count + 1 + wave] += own * share(random) / (wave * wave);
    }
    all.push_back({std::move(curve)});
  }
  return all;
}

}  // namespace kinescope::planning
