// The line search of iLQR and DDP, for both devices. Its `Team` is as a sweep's, and runs traced
// code on rows with a column for each trial. `advance` takes one step. `weigh` returns two rows:
// the sums, over some knots, of their costs and of how far they are past a fence.

/// The last trial is the guess itself.
inline double step_size(int trial) {
  const double sizes[trials] = {1, 0.7, 0.45, 0.25, 0.1, 0.03, 0.005, 0};
  return sizes[trial];
}

/// The barriers fall with the softness, and grow steeper. They follow only the cost's order of
/// magnitude, so that guesses which near one optimum end with the same.
inline void harden(Standing& standing) {
  Stage& stage = standing.stage;
  standing.softness *= 0.2;
  double height =
      Stage{}.height * (standing.softness > final_softness ? standing.softness : final_softness);
  for (int i = 0, size = 10; i < 8 && size < standing.cost; ++i, size *= 10) height *= 10;
  if (height < stage.height) stage.height = height;
  stage.relaxation = Stage{}.relaxation * standing.softness;
  stage.is_loose = standing.softness > final_softness ? 1 : 0;
}

/// What the trial that was taken says of the guess.
inline Standing judged(Standing standing, double size, double cost, double overshoot) {
  const auto expects_under = [&](double share) {
    return standing.cost < no_cost && cost < no_cost && standing.expected < share * cost + 1e-14;
  };
  const bool is_soft = standing.softness > (overshoot > 0 ? least_softness : final_softness);
  const bool is_flat = expects_under(1e-5);
  // Damping makes any model expect little.
  const bool is_ripe = is_flat || (expects_under(1e-2) && standing.damping <= 1 + cost);
  standing.cost = cost;
  standing.is_near = size > 0.5 ? 1 : 0;
  standing.stage.earlier_height = standing.stage.height;
  if (is_soft && is_ripe) harden(standing);
  if (!is_soft && is_flat && standing.damping <= least_damping) standing.status = Status::converged;

  if (is_flat || size > 0.4) {
    standing.damping = standing.damping > least_damping ? standing.damping / 10 : 0;
  } else if (size < 0.2) {
    standing.damping = raised(standing.damping, size > 0 ? 3 : 30);
    if (standing.damping > most_damping) standing.status = Status::stuck;
  }
  return standing;
}

/// Follows the gains from the start at each step size, and makes the cheapest the guess.
template <class Team>
void search(const Team& team, const Sizes& is, const Batch& batch, int guess, Rows<double> inputs,
            Rows<double> results) {
  const Standing before = batch.standings[guess];
  if (before.status != Status::going) return;
  const int n = is.n;
  const int last = batch.steps;
  const long long first = static_cast<long long>(guess) * (last + 1);
  const Rows<double> q{batch.q + first * is.positions, is.positions};
  const Rows<double> v{batch.v + first * n, n}, a{batch.a + first * n, n},
      tau{batch.tau + first * n, n};
  const Rows<double> stages{batch.stages + first * stage_numbers, stage_numbers};
  const Rows<double> tried{batch.tried + first * is.kept * trials, trials};
  const auto state = [&](int knot, int i) -> double& {
    return i < is.positions ? q(knot, i) : v(knot, i - is.positions);
  };
  const auto fill = [&](Rows<double> rows, int row, int count, auto value_of) {
    team.each_trial(count, [&](int i, int trial) { rows(row + i, trial) = value_of(i, trial); });
  };

  fill(results, 0, is.out_carried, [](int, int) { return 0; });
  fill(results, is.out_carried, is.carried,
       [&](int i, int trial) { return i == 0 ? step_size(trial) : state(0, i - 1); });
  fill(inputs, is.in_loose, 1, [&](int, int) { return before.stage.is_loose; });
  for (int knot = 0; knot <= last; ++knot) {
    team.sync();
    // The last knot's step leads nowhere, and any gains will do for it.
    const int next = knot < last ? knot + 1 : last;
    const Rows<const double> gains{batch.gains + (first + next - 1) * is.gains, n};
    const int kept = knot * is.kept;
    fill(inputs, is.in_carried, is.carried,
         [&](int i, int trial) { return results(is.out_carried + i, trial); });
    fill(inputs, is.in_change, n, [&](int i, int) { return batch.step * a(knot, i); });
    fill(inputs, is.in_tau, 2 * n,
         [&](int i, int) { return i < n ? tau(knot, i) : gains(is.m + 1, i - n); });
    fill(inputs, is.in_next, is.state, [&](int i, int) { return state(next, i); });
    team.sync();
    // The step size follows the state's gap, as its gain follows theirs.
    team.add_product(inputs.from(is.in_change, 0), gains, results, n, trials, is.m + 1);
    team.prefetch(gains.first + is.gains, is.gains);
    team.sync();
    team.advance(inputs.first, results.first);
    team.sync();
    fill(tried, kept + is.kept_state, is.state,
         [&](int i, int trial) { return inputs(is.in_carried + 1 + i, trial); });
    fill(tried, kept + is.kept_tau, is.m,
         [&](int i, int trial) { return results(is.out_tau + i, trial); });
  }
  team.each_trial(last + 1, [&](int knot, int trial) {
    for (int i = 0; i < stage_numbers; ++i)
      tried(knot * is.kept + is.kept_stage + i, trial) = stages(knot, i);
  });
  team.sync();
  const Rows<const double> totals{team.weigh(tried.first, last + 1, results.first), trials};

  int best = -1;
  double least = no_cost;
  for (int trial = trials - 1; trial >= 0; --trial) {
    if (!(totals(0, trial) < least)) continue;
    least = totals(0, trial);
    best = trial;
  }
  const Standing after =
      judged(before, best < 0 ? 0 : step_size(best), least, best < 0 ? 0 : totals(1, best));
  team.each(1, [&](int) { batch.standings[guess] = after; });
  if (best < 0) return;
  team.each_row(last + 1, [&](int knot) {
    const Rows<double> kept = tried.from(knot * is.kept, best);
    team.each_column(0, is.state, [&](int i) { state(knot, i) = kept(is.kept_state + i, 0); });
    team.each_column(0, n, [&](int i) {
      tau(knot, i) = kept(is.kept_tau + i, 0);
      a(knot, i) = kept(is.kept_tau + n + i, 0);
    });
  });
  team.each(last + 1, [&](int knot) { write_stage(after.stage, last - knot, &stages(knot, 0)); });
}
