// The line search of iLQR and DDP, for both devices. Its `Team` is as a sweep's, and can also
// `advance`: run the traced step on a column of inputs for each trial.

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
  const bool is_flat = expects_under(2e-6);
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
  const auto state = [&](int knot, int i) -> double& {
    return i < is.positions ? batch.q[(first + knot) * is.positions + i]
                            : batch.v[(first + knot) * n + i - is.positions];
  };
  const auto tried = [&](int knot) {
    return Rows<double>{batch.tried + (first + knot) * is.kept * trials, trials};
  };
  const Rows<double> stages{batch.stages + first * stage_numbers, stage_numbers};
  const auto fill = [&](Rows<double> rows, int count, auto value_of) {
    team.each_trial(count, [&](int i, int trial) { rows(i, trial) = value_of(i, trial); });
  };

  fill(results, is.out_kept + is.state, [&](int i, int trial) {
    return i == is.out_carried ? step_size(trial) : i < is.out_kept ? 0 : state(0, i - is.out_kept);
  });
  for (int knot = 0; knot <= last; ++knot) {
    team.sync();
    const int next = knot < last ? knot + 1 : last;
    fill(inputs.from(is.in_carried, 0), is.carried,
         [&](int i, int trial) { return results(is.out_carried + i, trial); });
    const Rows<const double> gains{batch.gains + (first + (knot < last ? knot : 0)) * is.gains, n};
    const long long at = (first + knot) * n;
    fill(inputs.from(is.in_change, 0), n, [&](int i, int) { return batch.step * batch.a[at + i]; });
    fill(inputs.from(is.in_tau, 0), n, [&](int i, int) { return batch.tau[at + i]; });
    fill(inputs.from(is.in_tau + n, 0), n, [&](int i, int) { return gains(is.m + 1, i); });
    fill(inputs.from(is.in_next, 0), is.state, [&](int i, int) { return state(next, i); });
    fill(inputs.from(is.in_stage, 0), stage_numbers, [&](int i, int) { return stages(knot, i); });
    team.sync();
    // The step size follows the state's gap, as its gain follows theirs.
    if (knot < last)
      team.add_product(inputs.from(is.in_change, 0), gains, results, n, trials, is.m + 1);
    team.sync();
    team.advance(inputs.first, results.first);
    team.sync();
    fill(tried(knot), is.kept, [&](int i, int trial) { return results(is.out_kept + i, trial); });
  }
  team.sync();

  int best = -1;
  double least = no_cost;
  for (int trial = trials - 1; trial >= 0; --trial) {
    if (!(results(is.out_cost, trial) < least)) continue;
    least = results(is.out_cost, trial);
    best = trial;
  }
  const Standing after = judged(before, best < 0 ? 0 : step_size(best), least,
                                best < 0 ? 0 : results(is.out_overshoot, best));
  team.each(1, [&](int) { batch.standings[guess] = after; });
  if (best < 0) return;
  team.each(last + 1, [&](int knot) {
    const Rows<double> kept = tried(knot);
    for (int i = 0; i < is.state && knot < last; ++i) state(knot + 1, i) = kept(i, best);
    for (int i = 0; i < n; ++i) {
      batch.tau[(first + knot) * n + i] = kept(is.state + i, best);
      batch.a[(first + knot) * n + i] = kept(is.state + n + i, best);
    }
    write_stage(after.stage, last - knot, &stages(knot, 0));
  });
}
