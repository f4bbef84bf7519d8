#include "kernels/reach/search.hpp"

#include <algorithm>
#include <cmath>
#include <numbers>
#include <random>

#include "kernels/reach/guess.hpp"

// A thread tries one start after another, and every step of the loop is the same arithmetic, so
// neighbours that are at different starts do not diverge. Tests are numbers that are negative when
// they hold: `min` is "or", and `max` is "and".

namespace kinescope::dynamics {
namespace {

using std::numbers::pi;

/// Half of 0.1 mm, which with any lever is also under half of 1 mrad.
constexpr double solved_cost = 5e-5 * 5e-5;
/// For a pose that has no solution yet, however few the seeds.
constexpr double most_starts = 256;
// A start is given up after this many steps, or this many that gain under a fifth.
constexpr double most_steps = 40;
constexpr double most_stalls = 3;
constexpr double sliding_steps = 12;
constexpr size_t usual_steps_a_start = 10;

/// So that no rounding to f32 takes a joint past a stop.
Stops rounded_inward(const Stops& stops) {
  const auto toward = [](double bound, double inside) -> double {
    const auto rounded = static_cast<float>(bound);
    const bool is_outside = inside > bound ? rounded < bound : rounded > bound;
    return is_outside ? std::nextafter(rounded, inside > bound ? HUGE_VALF : -HUGE_VALF) : rounded;
  };
  const Stops inward{toward(stops.lower, stops.upper), toward(stops.upper, stops.lower)};
  return inward.lower <= inward.upper ? inward : stops;
}

/// The stretch of each freedom that is searched: all of it, or else the whole turn that lies
/// nearest the current pose. A slider with no stops starts where it is.
class Region {
 public:
  Region(const Model& model, const Chain& chain, const Vector& current)
      : model_(model), chain_(chain), current_(current), middle_(current) {
    for (const Freedom& freedom : chain.freedoms) {
      const auto [lower, upper] = freedom.stops;
      const double range = upper - lower;
      const bool is_whole = std::isfinite(range) && (range < 2 * pi || !freedom.is_periodic);
      widths_.push_back(is_whole ? range : freedom.is_angle ? 2 * pi : 0);
      if (freedom.position < 0) continue;
      Scalar& middle = middle_[freedom.position];
      if (is_whole) {
        middle = lower + range / 2;
        continue;
      }
      if (std::isfinite(lower)) middle = max(middle, lower + widths_.back() / 2);
      if (std::isfinite(upper)) middle = min(middle, upper - widths_.back() / 2);
    }
  }

  /// A `share` of the way from the current pose to a point whose phases are from -1/2 to 1/2.
  Vector toward(const Vector& phases, const Scalar& share) const {
    Vector step = chain_.gap(model_, current_, middle_);
    for (size_t k = 0; k < step.size(); ++k)
      step[k] = share * (widths_[k] * phases[k] + (chain_.freedoms[k].position < 0 ? 0 : step[k]));
    return chain_.moved(model_, current_, step);
  }

  /// A hinge that can all but turn round comes back in at its other stop.
  Vector wrapped(Vector q) const {
    for (size_t k = 0; k < widths_.size(); ++k) {
      const Freedom& freedom = chain_.freedoms[k];
      if (!freedom.is_periodic || widths_[k] < 1.98 * pi) continue;
      Scalar& angle = q[freedom.position];
      const Scalar offset = angle - middle_[freedom.position];
      angle += if_negative(pi * pi - offset * offset, if_negative(offset, 2 * pi, -2 * pi), 0);
    }
    return q;
  }

 private:
  const Model& model_;
  const Chain& chain_;
  Vector current_;
  Vector middle_;
  std::vector<double> widths_;
};

/// The starts' phases step by powers of a generalised golden ratio, which spreads any number of
/// them evenly. As multiples of 2⁻²⁰, their sums are exact in every precision.
constexpr double phase_steps = 1 << 20;

std::vector<double> first_phases(size_t count, unsigned seed) {
  std::mt19937 random(seed);
  std::vector<double> phases(count);
  for (double& phase : phases) phase = std::fmod(random(), phase_steps) / phase_steps - 0.5;
  return phases;
}

Vector next_phases(Vector phases, const Scalar& advance) {
  double ratio = 2;
  for (int i = 0; i < 64; ++i) ratio = std::pow(1 + ratio, 1.0 / (phases.size() + 1));
  double stride = 1;
  for (Scalar& phase : phases) {
    stride /= ratio;
    phase += advance * (std::round(stride * phase_steps) / phase_steps);
    phase = if_negative(phase - 0.5, phase, phase - 1);
  }
  return phases;
}

struct State {
  Scalar start;  ///< How many have ended.
  Scalar age;    ///< Steps of this one.
  Scalar stalls;
  Scalar last_cost;
  Scalar best_score;
  Scalar
      is_sliding;  ///< 1 in a last start, which slides the best solution toward the current pose.
  Vector wanted;
  Vector best;
  Vector phases;

  static State read(trace::Function& function, const Chain& chain) {
    const size_t size = chain.positions.size();
    const Vector all = function.state(6 + 2 * size + chain.freedoms.size());
    const auto rest = all.begin() + 6;
    return {all[0],
            all[1],
            all[2],
            all[3],
            all[4],
            all[5],
            {rest, rest + size},
            {rest + size, rest + 2 * size},
            {rest + 2 * size, all.end()}};
  }

  Vector numbers() const {
    return joined({{start, age, stalls, last_cost, best_score, is_sliding}, wanted, best, phases});
  }
};

}  // namespace

void record_search(trace::Function& function, const Subject& subject, const Model& model,
                   const Vector& q, const Transform& target) {
  const Reaching& reaching = subject.reaching;
  Chain chain(subject);
  for (Freedom& freedom : chain.freedoms) freedom.stops = rounded_inward(freedom.stops);
  const Vector current = chain.clamped(q);
  const Region region(model, chain, current);
  const Scalar seeds = function.parameters(std::array{1.0 * reaching.seeds})[0];
  const Vector seeded = function.parameters(first_phases(chain.freedoms.size(), reaching.seed));

  const State now = State::read(function, chain);
  const Scalar first = now.start + now.age - 0.5;
  const Guess guess(model, chain, target, chain.lever(),
                    if_negative(first, current, chain.merged(current, now.wanted)));
  const Scalar& cost = guess.cost();
  const Scalar solved = cost - solved_cost;

  // Every solution scores under every miss, and the nearest lowest.
  const Vector gap = chain.gap(model, guess.q(), current);
  const Scalar score = if_negative(solved, 1e-20 * dot(gap, gap), cost);
  const Scalar better = if_negative(first, -1, score - now.best_score);
  State next{.best_score = if_negative(better, score, now.best_score),
             .best = if_negative(better, chain.part_of(guess.q()), now.best)};
  const Scalar found = next.best_score - solved_cost;

  const Scalar sliding = max(0.5 - now.is_sliding, now.age - sliding_steps + 0.5);
  const bool can_slide = chain.freedoms.size() > chain.directions;
  const double area = chain.lever() * chain.lever();
  const Vector stepped = region.wrapped(
      guess.improved(0.1 * min(cost, 9 * area) + 1e-4 * area,
                     can_slide ? scaled(if_negative(sliding, 0.3, 0), gap) : Vector{}));

  const Scalar stalls = now.stalls + if_negative(cost - 0.8 * now.last_cost, 0, 1);
  const Scalar spent = min(most_stalls - stalls, most_steps - now.age);
  const Scalar ended = if_negative(sliding, 1, if_negative(solved, -1, spent));
  const Scalar advance = if_negative(ended, 1, 0);
  next.start = now.start + advance;
  next.age = if_negative(ended, 0, now.age + 1);
  next.stalls = if_negative(min(ended, sliding), 0, stalls);
  next.last_cost = cost;
  next.phases = next_phases(if_negative(first, seeded, now.phases), advance);

  const Scalar tried_all = if_negative(found, seeds, max(seeds, most_starts)) - next.start - 0.5;
  const Scalar searched = max(ended, tried_all);
  const Scalar will_slide = can_slide ? max(searched, max(found, now.is_sliding - 0.5)) : 1;
  next.is_sliding = if_negative(will_slide, 1, now.is_sliding);
  // Early starts lie nearer the current pose, as the solutions that are wanted do.
  const Vector restart = region.toward(next.phases, min(0.5 + 0.02 * next.start, 1));
  next.wanted = if_negative(ended, if_negative(will_slide, next.best, chain.part_of(restart)),
                            chain.part_of(stepped));

  // In f32, a few poses take another path to another solution.
  Port positions = position_port(subject.tree, "q");
  positions.singular_share = 0.5;
  function.output(positions, chain.merged(q, next.best));
  function.output({.name = "success", .singular_share = 0.5}, {if_negative(found, 1, 0)});
  function.iterate(next.numbers(), if_negative(will_slide, 1, searched),
                   usual_steps_a_start * reaching.seeds);
}

}  // namespace kinescope::dynamics
