#include "kernels/reach/refinement.hpp"

#include "kernels/reach/guess.hpp"

namespace kinescope::dynamics {
namespace {

constexpr double exact_cost = 1e-12 * 1e-12;
/// With this much damping no step is left.
constexpr double most_caution = 1e12;
constexpr size_t usual_steps = 3;

}  // namespace

void record_refinement(Recording& it, const Transform& target, const Scalar& most_steps,
                       const Scalar& turn_weight) {
  const Chain chain(it.subject);
  const size_t size = chain.positions.size();
  const Vector state = it.function.state(5 + 2 * size);
  const Scalar& steps = state[0];
  const Scalar& caution = state[1];  // Grows with each step that fails.
  const Scalar& least_cost = state[2];
  const Vector least_miss(state.begin() + 3, state.begin() + 5);
  const Vector best(state.begin() + 5, state.end() - size);

  const Scalar first = steps - 0.5;
  const Vector wanted = if_negative(first, chain.part_of(it.q), {state.end() - size, state.end()});
  const Guess guess(it.model, chain, target, turn_weight * chain.lever(),
                    chain.merged(it.q, wanted));
  const Scalar& cost = guess.cost();
  const double area = chain.lever() * chain.lever();
  const Vector stepped =
      chain.part_of(guess.improved((0.5 + caution) * (min(cost, 9 * area) + 1e-8 * area)));

  // A step that fails leads back to the best guess, whose next step is shorter.
  const Scalar failed = if_negative(first, 1, least_cost - cost);
  const Scalar next_caution = if_negative(failed, 16 * caution + 4, 0.5 * caution);
  const Scalar next_cost = if_negative(failed, least_cost, cost);
  const Vector next_miss =
      if_negative(failed, least_miss, {guess.distance_squared(), guess.angle_squared()});
  const Vector next_best = if_negative(failed, best, wanted);

  it.give_positions("q", chain.clamped(chain.merged(it.q, next_best)));
  it.function.output({"miss", {2}}, {sqrt(next_miss[0]), sqrt(next_miss[1])});
  const Scalar is_spent = min(most_caution - caution, most_steps - steps - 0.5);
  it.function.iterate(joined({{steps + 1, next_caution, next_cost},
                              next_miss,
                              next_best,
                              if_negative(failed, best, stepped)}),
                      if_negative(next_cost - exact_cost, -1, is_spent), usual_steps);
}

}  // namespace kinescope::dynamics
