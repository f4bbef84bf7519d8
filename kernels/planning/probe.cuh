// A quick look at points along a line, which rules most lines out. It proves nothing.

/// A proved path keeps this clear, so the check of its timed move will pass it too. A line that is
/// found nearer than that and the graze is given up.
constexpr Real path_margin = 2.2 * motion_margin;
constexpr Real path_graze = 0.4 * motion_margin;

struct Probe {
  Real spacing;      ///< The most between its points, in radians.
  Real berth;        ///< The clearance from obstacles that it asks for, away from the path's ends.
  bool finds_first;  ///< Whether it goes on to the first point that is blocked.
};

/// Near an end, which may itself be close to an obstacle, the berth grows by this for each radian.
constexpr Real berth_slope = 0.03;

/// `crew_size` if there is none, and zero for any if the first is not sought.
template <bool IsPlain>
OUT_OF_LINE int first_blocked_lane(const Crew& crew, const Real* from, const Real* to,
                                   const Number& share, const Probe& probe) {
  WORK(work, crew.rig, false);
  for (int k = 0; k < crew.width(); ++k) work.set_input(k, from[k] + share * (to[k] - from[k]));
  Number to_ends = far;
  for (int end = 0; end <= crew.quest.goal_count; ++end) {
    Number sum = zero;
    for (int k = 0; k < crew.width(); ++k) {
      const Number way = work.input(k) - crew.end(end)[k];
      sum = sum + way * way;
    }
    to_ends = least(to_ends, sum);
  }
  to_ends = sqrt(to_ends);
  work.place();
  const World world = crew.world<IsPlain>();
  const Site site{world, work};
  Number own_limit = most(site.rounding(), path_margin);
  Number limit = own_limit + least(berth_slope * to_ends, probe.berth);
  Hindrance hindrance(probe.finds_first);
  const auto limit_of = [&](Pair pair) { return site.is_self(pair) ? own_limit : limit; };
  const auto block = [&](const Mask& where) {
    hindrance.note(where);
    limit = choose(hindrance.matters(), limit, -far);
    own_limit = choose(limit > zero, own_limit, -far);
  };
  const auto propose = [&](auto add) {
    sweep<false>(
        site, [&] { return hindrance.matters(); }, limit_of,
        [&](Pair pair, auto meet) {
          const Number gap = least_gap(meet, limit_of(pair));
          if (!any(gap < limit_of(pair))) return;
          block(gap + site.excess(pair) < limit_of(pair));
          if (site.is_exact(pair)) return;
          // Some links are in doubt in every pose, and none is as thin as an obstacle can be.
          add(gap < limit_of(pair) &&
                  (site.is_self(pair) && crew.own.failed_proofs == 0 ? sparse_lanes() : Mask(true)),
              pair, gap, zero);
        });
  };
  refine_in_turn(propose, [&](int lane, const Doubt& doubt) {
    const Pair pair = doubt.pair;
    const Real own = lane_of(limit_of(pair), lane);
    if (own < 0 || !any(hindrance.matters())) return;
    // A scene's mesh may be hollow, so its hull says nothing.
    const bool is_hollow = !site.is_self(pair) && site.obstacle(pair).kind == Kind::triangles;
    const Want want = is_hollow || crew.own.is_exacting != 0 ? Want::any : Want::hulls;
    if (site.refine(pair, lane, own, want).distance < own) block(only_lane(lane));
  });
  return hindrance.first_lane();
}

/// The share of a line up to which it looks free. It is 1 if all of it does, and 0 if not and
/// the first blocked point is not sought.
inline Real free_share(Crew& crew, const Real* from, const Real* to, const Probe& probe) {
  const int rounds = 1 + int(crew.distance(from, to) / (probe.spacing * crew_size));
  const Real step = one / Real(rounds * crew_size);
  for (int round = 0; round < rounds; ++round) {
    // To find any blocked point soon, each round rakes the whole line.
    const Number place = probe.finds_first ? lane_numbers() + Real(round * crew_size + 1)
                                           : (lane_numbers() + one) * Real(rounds) - Real(round);
    if (!crew.begin_check()) return zero;
    const int lane = crew.quest.is_plain != 0
                         ? first_blocked_lane<true>(crew, from, to, step * place, probe)
                         : first_blocked_lane<false>(crew, from, to, step * place, probe);
    if (lane < crew_size) return probe.finds_first ? step * Real(round * crew_size + lane) : zero;
  }
  return one;
}
