// Whether a configuration, or a motion, is free.

/// Gives `collides` and `pair`.
inline void find_verdict(const World& world, Work& work) {
  work.place();
  const Site site{world, work};
  Number limit = choose(work.is_present() && site.rounding() < one, site.rounding(), -far);
  Culprits culprits;
  const auto propose = [&](auto add) {
    sweep(
        site, [&] { return limit > zero; }, [&](Pair) { return limit; },
        [&](Pair pair, auto meet) {
          Number gap = limit;
          meet(gap, [&](const Approach& approach) {
            gap = choose(approach.gap + site.excess(pair) < limit, -far, least(gap, approach.gap));
          });
          if (!any(gap < limit)) return;
          const Mask is_certain = gap < limit && gap == -far;
          culprits.set(is_certain, site, pair);
          limit = choose(is_certain, -far, limit);
          add(gap < limit, pair, gap, zero);
        });
  };
  refine_in_turn(propose, [&](int lane, const Doubt& doubt) {
    const Pair pair = doubt.pair;
    const Real own = lane_of(limit, lane);
    if (own < 0 || !(site.refine(pair, lane, own, Want::any).distance < own)) return;
    culprits.set_one(lane, site, pair);
    set_lane(limit, lane, -far);
  });
  work.give(0, choose(limit > zero, zero, one));
  culprits.give(work, 1);
}

/// A free motion never comes nearer than this, and one that is not free comes within twice it.
constexpr Real motion_margin = 5e-5;

/// Bounds on how fast a pair's distance changes, with the whole motion taking one unit of time.
struct Closing {
  Number anywhere;
  Number here, growth;  ///< Over a step s from here, its mean is under `here` + s `growth`.

  Number over(const Number& step) const { return step * least(anywhere, here + step * growth); }
  /// A step in which it closes by no more than that.
  Number step_for(const Number& gap) const {
    return gap / least(anywhere, here + sqrt(most(gap, zero) * growth));
  }
};

/// How far the points of a pair that matter lie from their bodies' origins.
struct Levers {
  Number own, other;
};

inline Levers whole_levers(const Site& site, Pair pair) {
  const Part* parts = site.world.parts;
  return {parts[pair.part].lever, site.is_self(pair) ? parts[pair.other].lever : zero};
}

/// Each joint between the two swings a point on a lever no longer than the chain beyond that joint.
/// Its present speed is as a rule far under that, and changes only as those joints turn.
inline Closing closing_of(const Site& site, Pair pair, const Levers& levers) {
  enum Row { turn, travel, chain, turn_here, travel_here, rows };
  const World& world = site.world;
  const auto of = [&](int body, Row row) {
    return site.work.placed(1 + 12 * world.body_count + rows * body + row);
  };
  const int body = world.parts[pair.part].body;
  if (!site.is_self(pair)) {
    const Number anywhere = levers.own * of(body, turn) + of(body, travel) + site.rounding();
    return {anywhere, levers.own * of(body, turn_here) + of(body, travel_here) + site.rounding(),
            anywhere * of(body, turn)};
  }
  const int fork = world.forks[pair.part * world.part_count + pair.other];
  const auto travel_of = [&](int which, const Number& lever) {
    const auto since_fork = [&](Row row) { return of(which, row) - of(fork, row); };
    return lever * since_fork(turn) + since_fork(travel) - of(fork, turn) * since_fork(chain);
  };
  const Number anywhere = travel_of(body, levers.own) +
                          travel_of(site.other_body(pair), levers.other) + site.rounding();
  return {anywhere, anywhere, zero};
}

/// Gives the longest step, up to `step`, that a configuration's clearances make safe. It is zero
/// where a pair touches, which is to be within `graze` of the margin.
inline Number safe_step(const Site& site, Number step, Culprits& culprits,
                        Real least_margin = motion_margin, Real least_graze = motion_margin) {
  const Number margin = most(site.rounding(), least_margin);
  const Number graze = most(site.rounding(), least_graze);
  const auto whole_closing = [&](Pair pair) {
    return closing_of(site, pair, whole_levers(site, pair));
  };
  const auto limit_for = [&](const Number& length, const Closing& closing) {
    return choose(step > zero, margin + most(closing.over(length), graze), -far);
  };
  const auto shorten = [&](const Mask& where, Pair pair, const Number& gap,
                           const Closing& closing) {
    const Mask touches = where && gap < margin + graze;
    culprits.set(touches, site, pair);
    step = choose(where, least(step, closing.step_for(gap - margin)), step);
    step = choose(touches, zero, step);
  };
  // Fitted balls that are this near would make the steps short, or stop them, by their excess
  // alone.
  constexpr Real worth_refining = 0.01;
  const Number longest = step;
  const auto propose = [&](auto add) {
    const auto near_limit = [&](Pair pair) {
      return least(limit_for(longest, whole_closing(pair)), worth_refining);
    };
    const auto limit_of = [&](Pair pair) {
      const Number limit = limit_for(step, whole_closing(pair));
      return site.world.is_exact != 0 ? limit : most(limit, near_limit(pair));
    };
    sweep(
        site, [&] { return step > zero; }, limit_of,
        [&](Pair pair, auto meet) {
          const Number limit = limit_of(pair);
          if (site.is_exact(pair)) {
            const Number gap = least_gap(meet, limit);
            if (any(gap < limit)) shorten(gap < limit, pair, gap, whole_closing(pair));
            return;
          }
          // Only what lies in the near balls can touch within this step.
          Number gap = limit;
          Levers levers{zero, zero};
          meet(limit, [&](const Approach& approach) {
            const auto widened = [&](const Number& lever, int ball) {
              const Ball near = site.world.balls[ball < 0 ? approach.ball : ball];
              return most(lever,
                          choose(approach.gap < limit, length(near.centre) + near.radius, zero));
            };
            gap = least(gap, approach.gap);
            levers = {widened(levers.own, approach.ball),
                      widened(levers.other, approach.other_ball)};
          });
          const Closing closing = closing_of(site, pair, levers);
          const Mask is_doubtful = gap < near_limit(pair);
          add(is_doubtful, pair, gap, site.is_self(pair) ? closing.anywhere : levers.own);
          shorten(gap < limit && !is_doubtful, pair, gap, closing);
        });
  };
  refine_in_turn(propose, [&](int lane, const Doubt& doubt) {
    const auto [pair, gap, note] = doubt;
    const Closing closing =
        site.is_self(pair) ? Closing{note, note, zero} : closing_of(site, pair, {note, zero});
    const Real limit = lane_of(limit_for(step, closing), lane);
    if (gap >= limit) return;
    const Real reach = least(limit, 4 * worth_refining);
    Number truth = far;
    set_lane(truth, lane, least(site.refine(pair, lane, reach, Want::bound).distance, reach));
    shorten(truth < limit, pair, truth, closing);
  });
  return step;
}

/// Conservative advancement. Gives `collides`, the `share` of the motion that is known to be free,
/// and `pair`.
inline void find_motion_verdict(const World& world, Work& work) {
  constexpr int most_steps = 1 << 17;
  const Site site{world, work};
  Number share = zero;
  Mask is_moving = work.is_present();
  Culprits culprits;
  for (int steps = 0; steps < most_steps && any(is_moving); ++steps) {
    work.place(share);
    const Number left = one - share;
    const Number step =
        safe_step(site, choose(is_moving && site.rounding() < one, left, zero), culprits);
    share = choose(step == left, one, share + step);
    is_moving = step > zero && share < one;
  }
  work.give(0, choose(share < one, one, zero));
  work.give(1, share);
  culprits.give(work, 2);
}
