// One step of L-BFGS for one guess, by a team: a GPU's block, or a CPU core's vector registers.
//   Lanes                        the neighbouring numbers that a member takes at once
//   each(rows, columns, visit)   visits all, and waits for the team
//   sum(rows, columns, term)     the same, and gives everyone the total of all lanes
//   positive_part(lanes)
// A step weighs one trial and places the next, so guesses that backtrack keep up with the others.

template <int Power, class Number>
Number raised(const Number& x) {
  if constexpr (Power == 1) {
    return x;
  } else {
    const Number root = raised<Power / 2>(x);
    return Power % 2 == 0 ? root * root : root * root * x;
  }
}

/// A duration is the largest that any limit asks for anywhere. This norm of them all stands in.
constexpr int duration_norm = 24;

/// That power of the duration that one limit asks for, and its derivative by the rate.
template <int Order, class Lanes>
struct Demand {
  Lanes value, slope;

  Demand(const Lanes& rate, float per_limit) {
    constexpr int power = duration_norm / Order / 2;
    const Lanes share = rate * per_limit;
    const Lanes square = share * share + 0.01F;  // Its powers would otherwise underflow, slowly.
    const Lanes lesser = raised<power - 1>(square);
    value = lesser * square;
    slope = (2 * power * per_limit) * lesser * share;
  }
};

/// Its counts are of whole Lanes.
template <class Team>
class Step {
  using Lanes = typename Team::Lanes;
  static constexpr int lane_count = sizeof(Lanes) / sizeof(float);

  static Lanes* lanes_of(float* numbers) { return reinterpret_cast<Lanes*>(numbers); }
  static const Lanes* lanes_of(const float* numbers) {
    return reinterpret_cast<const Lanes*>(numbers);
  }

 public:
  Step(const Batch& batch, int guess)
      : batch_(batch),
        guess_(guess),
        samples_(batch.sample_count / lane_count),
        size_(batch.width * batch.term_count / lane_count),
        ease_(lanes_of(batch.ease)),
        curvatures_(batch.room + guess * batch.room_size()),
        terms_(lanes_of(batch.terms) + guess * size_),
        trial_(lanes_of(curvatures_ + widest_lanes)),
        direction_(trial_ + size_),
        gradient_(direction_ + size_),
        trial_gradient_(gradient_ + size_),
        moves_(trial_gradient_ + size_),
        changes_(moves_ + remembered * size_),
        curve_(changes_ + remembered * size_) {}

  /// Makes the terms the first trial.
  void begin() const {
    each_term([&](int i) { trial_[i] = terms_[i]; });
    place_trial({.steps = -1});
  }

  /// The penalties must be those of the trial.
  void advance() const {
    Standing now = batch_.standings[guess_];
    const float cost = weigh_trial();
    const float promised = now.stride * now.slope;
    if (now.steps < 0 || cost <= now.cost + 1e-4F * promised) {
      accept(cost, now);
      choose_direction(now);
    } else {
      // To the bottom of the parabola. A cost that has overflowed gives the shortest stride.
      now.stride *= fminf(fmaxf(promised / (2 * (now.cost + promised - cost)), 0.1F), 0.5F);
    }
    each_term([&](int i) { trial_[i] = terms_[i] + now.stride * direction_[i]; });
    place_trial(now);
  }

 private:
  template <class Visit>
  void each_term(Visit visit) const {
    Team::each(1, size_, [&](int, int i) { visit(i); });
  }
  template <class Term>
  float sum_terms(Term term) const {
    return Team::sum(1, size_, [&](int, int i) { return term(i); });
  }

  /// out = left · right, with a row for each coordinate. `depth` and `columns` count numbers.
  void multiply(Lanes* out, const Lanes* left, const float* right, int depth, int columns) const {
    const int groups = columns / lane_count;
    Team::each(batch_.width, groups, [&](int row, int group) {
      const float* factors = reinterpret_cast<const float*>(left) + row * depth;
      const auto product = [&](int k) { return factors[k] * lanes_of(right)[k * groups + group]; };
      Lanes a{}, b{}, c{}, d{};  // Four sums at a time hide the latency of each.
      for (int k = 0; k < depth; k += 4) {
        a += product(k);
        b += product(k + 1);
        c += product(k + 2);
        d += product(k + 3);
      }
      out[row * groups + group] = (a + b) + (c + d);
    });
  }

  Lanes& curve(int row, int order, int sample) const {
    return curve_[(row * orders + order) * samples_ + sample];
  }
  Lanes pace(int order, int sample) const {
    return lanes_of(batch_.pace)[order * samples_ + sample];
  }
  int item(int row, int sample) const {
    return (row * batch_.guess_count + guess_) * samples_ + sample;
  }

  void place_trial(const Standing& now) const {
    multiply(curve_, trial_, batch_.by_term, batch_.term_count, orders * batch_.sample_count);
    Team::each(1, 1, [&](int, int) { batch_.standings[guess_] = now; });
    Team::each(batch_.width, samples_,
               [&](int row, int i) { lanes_of(batch_.q)[item(row, i)] = curve(row, 0, i); });
  }

  struct Demands {
    Demand<1, Lanes> velocity;
    Demand<2, Lanes> acceleration;
    Demand<3, Lanes> jerk;
  };

  Demands demands_at(int row, int i) const {
    const Bounds& bounds = batch_.bounds[row];
    const Lanes slope = curve(row, 1, i), bend = curve(row, 2, i), twist = curve(row, 3, i);
    const Lanes rate = pace(1, i), change = pace(2, i);
    return {
        {slope * rate, bounds.per_velocity},
        {slope * change + bend * rate * rate, bounds.per_acceleration},
        {slope * pace(3, i) + rate * (3 * bend * change + twist * rate * rate), bounds.per_jerk}};
  }

  /// Gives its cost, and leaves its gradient.
  float weigh_trial() const {
    const float demand = Team::sum(batch_.width, samples_, [&](int row, int i) {
      const Demands all = demands_at(row, i);
      return all.velocity.value + all.acceleration.value + all.jerk.value;
    });
    const float duration = powf(demand, 1.0F / duration_norm);
    const float per_demand = duration / demand / duration_norm;
    const Weights weights = batch_.weights;

    // The cost's derivative by each number of the curve takes that number's place.
    const float shape = Team::sum(batch_.width, samples_, [&](int row, int i) {
      const Bounds& bounds = batch_.bounds[row];
      const Demands all = demands_at(row, i);
      const Lanes by_velocity = per_demand * all.velocity.slope;
      const Lanes by_acceleration = per_demand * all.acceleration.slope;
      const Lanes by_jerk = per_demand * all.jerk.slope;
      const Lanes rate = pace(1, i), change = pace(2, i);
      const Lanes q = curve(row, 0, i), slope = curve(row, 1, i), bend = curve(row, 2, i);
      const Lanes hump = 4 * pace(0, i) * (1 - pace(0, i));
      const Lanes stray = Team::positive_part((q - bounds.upper) * bounds.per_inset + hump) -
                          Team::positive_part((bounds.lower - q) * bounds.per_inset + hump);
      const Lanes push = lanes_of(batch_.penalty_slopes)[item(row, i)];
      curve(row, 0, i) = weights.collision * push + 2 * weights.stops * bounds.per_inset * stray;
      curve(row, 1, i) = 2 * weights.length * slope + by_velocity * rate +
                         by_acceleration * change + by_jerk * pace(3, i);
      curve(row, 2, i) =
          2 * weights.bend * bend + rate * (by_acceleration * rate + 3 * by_jerk * change);
      curve(row, 3, i) = by_jerk * rate * rate * rate;
      return weights.length * slope * slope + weights.bend * bend * bend +
             weights.stops * stray * stray;
    });
    const float penalty =
        Team::sum(1, samples_, [&](int, int i) { return lanes_of(batch_.penalties)[item(0, i)]; });

    multiply(trial_gradient_, curve_, batch_.by_sample, orders * batch_.sample_count,
             batch_.term_count);
    return duration + shape + weights.collision * penalty;
  }

  void accept(float cost, Standing& now) const {
    if (now.steps < 0) {
      now = {.scale = 1, .steps = 0};
    } else {
      remember(now);
    }
    now.cost = cost;
    each_term([&](int i) {
      terms_[i] = trial_[i];
      gradient_[i] = trial_gradient_[i];
    });
  }

  /// Only a step along which the cost curves upward keeps later directions downhill.
  void remember(Standing& now) const {
    const auto change = [&](int i) { return trial_gradient_[i] - gradient_[i]; };
    const float curvature = sum_terms([&](int i) { return (trial_[i] - terms_[i]) * change(i); });
    const float square = sum_terms([&](int i) { return ease_[i] * change(i) * change(i); });
    if (!(curvature > 1e-9F && square > 0)) return;
    const int slot = now.steps++ % remembered;
    now.scale = curvature / square;
    Team::each(1, 1, [&](int, int) { curvatures_[slot] = curvature; });
    each_term([&](int i) {
      moves_[slot * size_ + i] = trial_[i] - terms_[i];
      changes_[slot * size_ + i] = change(i);
    });
  }

  /// Nocedal's two loops.
  void choose_direction(Standing& now) const {
    const int oldest = now.steps > remembered ? now.steps - remembered : 0;
    const auto along = [&](const Lanes* rows, int slot) {
      return sum_terms([&](int i) { return rows[slot * size_ + i] * direction_[i]; }) /
             curvatures_[slot];
    };
    const auto add = [&](float share, const Lanes* rows, int slot) {
      each_term([&](int i) { direction_[i] += share * rows[slot * size_ + i]; });
    };
    float shares[remembered];
    each_term([&](int i) { direction_[i] = -gradient_[i]; });
    for (int step = now.steps; step-- > oldest;) {
      const int slot = step % remembered;
      shares[slot] = along(moves_, slot);
      add(-shares[slot], changes_, slot);
    }
    each_term([&](int i) { direction_[i] *= now.scale * ease_[i]; });
    for (int step = oldest; step < now.steps; ++step) {
      const int slot = step % remembered;
      add(shares[slot] - along(changes_, slot), moves_, slot);
    }
    now.slope = sum_terms([&](int i) { return gradient_[i] * direction_[i]; });
    const float square = sum_terms([&](int i) { return direction_[i] * direction_[i]; });
    now.stride = fminf(batch_.longest_step / sqrtf(square), 1);
  }

  const Batch& batch_;
  int guess_, samples_, size_;
  const Lanes* ease_;
  float* curvatures_;  ///< Along each remembered move.
  Lanes *terms_, *trial_, *direction_, *gradient_, *trial_gradient_;
  Lanes *moves_, *changes_;  ///< Of the terms and of the gradient, in the remembered steps.
  Lanes* curve_;             ///< The trial's, for each coordinate, order and sample.
};
