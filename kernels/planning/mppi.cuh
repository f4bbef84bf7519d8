// What MPPI does around its rollouts, for both devices. Arrays go by step, then by rollout, then by
// coordinate. A rollout's controls are its setpoint's offsets from the goal, so no offset is the
// straight way there.

/// The plans that a frame chooses from: the last, the straight way, and a softmax mean for each
/// temperature.
constexpr int last_plan = 0, straight_plan = 1, first_mean = 2, mean_count = 6;
constexpr int plan_count = first_mean + mean_count;
/// Rollouts whose part of a sum one thread takes. Sums then have one order on any machine.
constexpr int troop = 128;

inline float at_least(float x, float least) { return x > least ? x : least; }
inline float at_most(float x, float most) { return x < most ? x : most; }

/// Random numbers that depend only on what has been stirred in.
struct Dice {
  unsigned state;

  Dice stirred(unsigned with) const {
    const unsigned x = scrambled(state + 0x9E3779B9U * (with + 1));
    return {x ^ x >> 16};
  }
  float uniform() {
    *this = stirred(0);
    return static_cast<float>(state >> 8) * 0x1p-24F;
  }
  /// Of unit variance.
  float noise() {
    const float first = uniform();
    return 2.4495F * (first - uniform());
  }
};

/// What a frame starts from.
struct Outset {
  const float *q, *v, *goal;
  const float* spread;  ///< Of each coordinate's widest noise.
  const float* plan;    ///< The last frame's.
  const float* walls;
  int width, horizon;
  int passed;  ///< Steps of that plan.

  float planned(int step, int i) const {
    return plan[(step + passed < horizon ? step + passed : horizon - 1) * width + i];
  }
};

/// Half the rollouts add smooth noise to the plan. The others leave it for one or two new
/// setpoints, which is how a way round an obstacle is found.
struct DrawOffsets {
  Outset from;
  float* offsets;  ///< Of a batch.
  int first, count;
  Dice dice;

  void operator()(int item) const {
    const int rollout = first + item / from.width;
    const int i = item % from.width;
    const Dice shared = dice.stirred(rollout);
    float* out = offsets + item;
    rollout % 2 == 0 ? vary(out, i, shared, shared.stirred(1 + i))
                     : branch(out, i, shared, shared.stirred(1 + i));
  }

  void vary(float* out, int i, Dice shared, Dice own) const {
    const float size = from.spread[i] * exp2f(-6 * shared.uniform());
    const float kept = at_most(4 * shared.uniform(), 1);
    const float knots_a_step = (2 + 8 * shared.uniform()) / from.horizon;
    const float end = 1.5F * from.horizon * shared.uniform();
    float along = shared.uniform();
    float before = own.noise();
    float after = own.noise();
    for (int step = 0; step < from.horizon; ++step, out += count * from.width) {
      *out = kept * from.planned(step, i) +
             (step < end ? size * (before + along * (after - before)) : 0);
      along += knots_a_step;
      if (along < 1) continue;
      along -= 1;
      before = after;
      after = own.noise();
    }
  }

  void branch(float* out, int i, Dice shared, Dice own) const {
    const auto setpoint = [&] {
      const float back = at_most(at_least(2 * shared.uniform() - 0.5F, 0), 1);
      const float size = from.spread[i] * exp2f(-4 * shared.uniform());
      return back * (from.q[i] - from.goal[i]) + size * own.noise();
    };
    const float leaves = from.horizon * at_least(1.4F * shared.uniform() - 0.7F, 0);
    const float turns = leaves + 0.5F * from.horizon * shared.uniform();
    const float returns = turns + from.horizon * at_least(shared.uniform() - 0.4F, 0);
    const float one = setpoint();
    const float other = setpoint();
    for (int step = 0; step < from.horizon; ++step, out += count * from.width)
      *out = step < leaves    ? from.planned(step, i)
             : step < turns   ? one
             : step < returns ? other
                              : 0;
  }
};
LOOP(DrawOffsets)

struct SetOut {
  Outset from;
  float *q, *v;

  void operator()(int item) const {
    q[item] = from.q[item % from.width];
    v[item] = from.v[item % from.width];
  }
};
LOOP(SetOut)

/// As a Servo gives them.
struct Measures {
  float distance, detour, speed, strain, breach;
};

/// More than a rollout could gain by what it is charged for, and more again the deeper that goes.
inline float penalty(float depth) { return at_most(1000 * depth, 5) + 200 * depth; }

/// Starts each row's cost, which is its share of a mean over the horizon.
struct ChargeMotion {
  const Measures* measures;
  float* costs;
  int count, horizon;
  float first_share;  ///< Of a whole step.
  float seconds;      ///< Of a whole step.

  void operator()(int row) const {
    const Measures it = measures[row];
    const float running = it.distance + 0.1F * it.detour + 0.02F * it.strain * it.strain;
    const float travel = 0.15F * it.speed * seconds;  // It keeps a blocked robot still.
    const float last = 2 * (it.distance + 4 * seconds * it.speed);
    costs[row] = (running / horizon + travel) * (row < count ? first_share : 1) +
                 (row >= count * (horizon - 1) ? last : 0) +
                 penalty(at_least(it.breach - 1e-5F, 0));
  }
};
LOOP(ChargeMotion)

/// How a rollout pays for its clearance from some of the world.
struct Tariff {
  float least;   ///< Less is a collision.
  float margin;  ///< Within it, the two weights apply.
  /// The first is a share of the distance to the goal, and so never keeps the robot from that.
  float en_route, anywhere;
};

struct ChargeClearance {
  Tariff tariff;
  const float *clearances, *gradients, *v;
  const int* rates;  ///< Each coordinate's place in a gradient, or -1.
  const Measures* measures;
  const float* at_goal;  ///< A free goal may be nearer than `least`, and so may the way into it.
  float* costs;
  int width, freedoms, horizon;
  float half_step;

  void operator()(int row) const {
    // Half a step to either side, so that no thin obstacle slips between two rows.
    float closing = 0;
    for (int i = 0; i < width; ++i)
      closing += rates[i] < 0 ? 0 : gradients[row * freedoms + rates[i]] * v[row * width + i];
    const float clearance = clearances[row] - fabsf(closing) * half_step;
    const float distance = measures[row].distance;
    const float least = at_most(tariff.least, *at_goal - 0.001F + 0.02F * distance);
    const float nearness = at_least(1 - clearance / tariff.margin, 0);
    const float close = at_most(nearness, 1);
    costs[row] +=
        penalty(at_least(least - clearance, 0)) +
        close * (tariff.en_route * close * distance + tariff.anywhere * nearness) / horizon;
  }
};
LOOP(ChargeClearance)

constexpr float wall_reach = 0.5F;
constexpr float wall_gap = 0.001F;

/// Each wall is a row of q and a row of its slopes. It is flat, so it holds only nearby.
struct ChargeWalls {
  const float *walls, *q, *v;
  float* costs;
  int count, width;
  float half_step;

  void operator()(int row) const {
    float deepest = 0;
    for (int k = 0; k < count; ++k) {
      const int first = 2 * k * width;
      float clearance = 0;
      float closing = 0;
      float apart = 0;
      for (int i = 0; i < width; ++i) {
        const float slope = walls[first + width + i];
        const float way = q[row * width + i] - walls[first + i];
        clearance += slope * way;
        closing += slope * v[row * width + i];
        apart += slope != 0 ? way * way : 0;
      }
      if (apart < wall_reach * wall_reach)
        deepest = at_least(wall_gap - clearance + fabsf(closing) * half_step, deepest);
    }
    costs[row] += penalty(deepest);
  }
};
LOOP(ChargeWalls)

constexpr float worst_cost = 1e30F;

struct AddCosts {
  const float* costs;
  float* totals;
  int count, horizon;

  void operator()(int rollout) const {
    float total = 0;
    for (int step = 0; step < horizon; ++step) total += costs[step * count + rollout];
    totals[rollout] = at_most(total, worst_cost);  // NaN too.
  }
};
LOOP(AddCosts)

/// Of each run of values.
struct FindLeast {
  const float* values;
  float* lows;
  int count, run;

  void operator()(int index) const {
    float least = worst_cost;
    for (int i = index * run; i < count && i < (index + 1) * run; ++i)
      least = at_most(values[i], least);
    lows[index] = least;
  }
};
LOOP(FindLeast)

/// A softmax over rollouts' costs.
struct Softmax {
  const float* totals;
  const float* least;
  float* weights;  ///< By mean, then by rollout.
  float* sums;     ///< By troop, then mean, then control. After the controls come the weights'.
  int rollouts, troops, controls;

  int end_of(int index) const { return index + 1 < troops ? (index + 1) * troop : rollouts; }
};

/// Temperatures are shares of the least cost. The coldest keeps only the best rollout.
struct Weigh {
  Softmax softmax;

  void operator()(int rollout) const {
    const float low = *softmax.least;
    const float excess = (softmax.totals[rollout] - low) / (low + 1e-9F);
    float temperature = 1e-3F;
    for (int mean = 0; mean < mean_count; ++mean, temperature *= 3) {
      const float power = excess / (mean == 0 ? 1e-7F : temperature);
      softmax.weights[mean * softmax.rollouts + rollout] = power < 12 ? expf(-power) : 0;
    }
  }
};
LOOP(Weigh)

struct AddOffsets {
  Softmax softmax;
  const float* offsets;  ///< Of a batch.
  int first, count, width;

  void operator()(int item) const {
    const int columns = softmax.controls + 1;
    const int control = item % columns;
    const int index = first / troop + item / columns;
    const int row = control / width * count - first;
    float sums[mean_count] = {};
    for (int rollout = index * troop; rollout < softmax.end_of(index); ++rollout) {
      const float* weights = softmax.weights + rollout;
      if (weights[(mean_count - 1) * softmax.rollouts] == 0) continue;
      const float offset =
          control < softmax.controls ? offsets[(row + rollout) * width + control % width] : 1;
      for (int mean = 0; mean < mean_count; ++mean)
        sums[mean] += weights[mean * softmax.rollouts] * offset;
    }
    for (int mean = 0; mean < mean_count; ++mean)
      softmax.sums[(index * mean_count + mean) * columns + control] = sums[mean];
  }
};
LOOP(AddOffsets)

struct ProposePlans {
  Outset from;
  Softmax softmax;
  float* plans;

  void operator()(int item) const {
    const int i = item % from.width;
    const int plan = item / from.width % plan_count;
    const int step = item / from.width / plan_count;
    if (plan < first_mean) {
      plans[item] = plan == last_plan ? from.planned(step, i) : 0;
      return;
    }
    float sum = 0;
    float weight = 0;
    for (int index = 0; index < softmax.troops; ++index) {
      const float* sums =
          softmax.sums + (index * mean_count + plan - first_mean) * (softmax.controls + 1);
      sum += sums[step * from.width + i];
      weight += sums[softmax.controls];
    }
    plans[item] = sum / weight;
  }
};
LOOP(ProposePlans)

/// A mean of good rollouts may be bad, as when they pass on both sides of a post, so each is rolled
/// out too. One must be clearly better to be taken, which is what keeps noise from the robot.
struct ChoosePlan {
  const float *plans, *totals;
  const float* q;  ///< Of their rollouts.
  float *plan, *way, *cost;
  int width;

  void operator()(int control) const {
    const auto judged = [&](int k) {
      return totals[k] * (k == straight_plan ? 0.9F : k == last_plan ? 0.98F : 1);
    };
    int best = last_plan;
    for (int k = 1; k < plan_count; ++k) best = judged(k) < judged(best) ? k : best;
    const int source = (control / width * plan_count + best) * width + control % width;
    plan[control] = plans[source];
    way[control] = q[source];
    if (control == 0) *cost = totals[best];
  }
};
LOOP(ChoosePlan)
