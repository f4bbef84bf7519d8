// Whether a configuration, or a motion, is free.

/// Gives `collides` and `pair`.
inline void find_verdict(const World& world, Work& work) {
  work.place();
  const Site site{world, work};
  Number limit = choose(work.is_present() && site.rounding() < one, site.rounding(), -far);
  Culprits culprits;
  Shortlist::Entries entries;
  Shortlist shortlist(entries);
  const auto refine = [&](int lane, Pair pair, Real /*gap*/) {
    const Real own = lane_of(limit, lane);
    if (own < 0 || !(site.refine(pair, lane, own, Want::any).distance < own)) return;
    culprits.set_one(lane, site, pair);
    set_lane(limit, lane, -far);
  };
  sweep(
      site, [&] { return limit > zero; }, [&](Pair) { return limit; },
      [&](Pair pair, auto meet) {
        const Number gap = least_gap(meet, limit);
        const Mask touches = gap < limit;
        if (!any(touches)) return;
        if (!site.is_exact(pair)) return shortlist.add(touches, pair, gap, refine);
        culprits.set(touches, site, pair);
        limit = choose(touches, -far, limit);
      });
  shortlist.drain(refine);
  work.give(0, choose(limit > zero, zero, one));
  culprits.give(work, 1);
}

/// A free motion never comes nearer than this, and one that is not free comes within twice it.
constexpr Real motion_margin = 5e-5;

/// The most that a pair's distance can change over the whole motion. Each joint between the two
/// swings a part on a lever no longer than the chain beyond that joint.
inline Number most_approach(const Site& site, Pair pair) {
  const World& world = site.world;
  const int fork = site.is_self(pair) ? world.forks[pair.part * world.part_count + pair.other] : 0;
  const auto since_fork = [&](int body, int k) {
    const int first = 12 * world.body_count - 11 + k;
    return site.work.placed(first + 3 * body) - site.work.placed(first + 3 * fork);
  };
  const auto travel_of = [&](const Part& part) {
    const Number turn_of_fork = site.work.placed(12 * world.body_count - 11 + 3 * fork);
    return part.lever * since_fork(part.body, 0) + since_fork(part.body, 1) -
           turn_of_fork * since_fork(part.body, 2);
  };
  const Number own = travel_of(world.parts[pair.part]);
  return (site.is_self(pair) ? own + travel_of(world.parts[pair.other]) : own) + site.rounding();
}

/// Conservative advancement: each step is no longer than the clearances at its start make safe.
/// Gives `collides`, the `share` of the motion that is known to be free, and `pair`.
inline void find_motion_verdict(const World& world, Work& work) {
  constexpr int most_steps = 1 << 17;
  constexpr Real worth_refining = 0.01;
  const Site site{world, work};
  Number share = zero;
  Mask is_moving = work.is_present();
  Culprits culprits;
  for (int steps = 0; steps < most_steps && any(is_moving); ++steps) {
    work.place(share);
    is_moving = is_moving && site.rounding() < one;
    const Number margin = most(site.rounding(), motion_margin);
    Number step = one - share;
    const auto limit_of = [&](Pair pair) {
      return choose(is_moving, margin + most(step * most_approach(site, pair), margin), -far);
    };
    sweep(
        site, [&] { return is_moving; }, limit_of,
        [&](Pair pair, auto meet) {
          const Number limit = limit_of(pair);
          Number gap = least_gap(meet, limit);
          if (!site.is_exact(pair)) {
            for_each_lane(gap < least(limit, worth_refining), [&](int lane) {
              const Real reach = least(lane_of(limit, lane), 4 * worth_refining);
              set_lane(gap, lane,
                       least(site.refine(pair, lane, reach, Want::distance).distance, reach));
            });
          }
          const Mask is_near = is_moving && gap < limit;
          const Mask touches = is_near && gap < margin + margin;
          culprits.set(touches, site, pair);
          is_moving = is_moving && !touches;
          step = choose(is_near, least(step, (gap - margin) / most_approach(site, pair)), step);
        });
    const Mask arrives = step >= one - share;
    share = choose(is_moving, choose(arrives, one, share + step), share);
    is_moving = is_moving && share < one;
  }
  work.give(0, choose(share < one, one, zero));
  work.give(1, share);
  culprits.give(work, 2);
}
