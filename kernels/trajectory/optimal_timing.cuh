// The fastest way along a path from rest to rest, for both devices. It is reachability analysis
// (Pham and Pham, 2018), with each limit kept at both ends of each step.
//
// At a step's start x is the square of the rate along the path, and w is what x gains in the step.
// Each limit is then a band between two parallel lines in the (x, w) plane.

/// Rows of limits, low <= a s'' + b s'^2 <= high, at each point of a path. Rest must keep them.
template <class In, class Out>
struct PathLimits {
  const In *a, *b, *low, *high;
  const In* step;  ///< From each point to the next.
  Out *rate, *time;
  int points;
  int rows;
};

/// w = height - slope x
template <class Number>
struct Edge {
  Number height, slope;

  Number at(Number x) const { return height - slope * x; }
};

/// Of the edges that it is offered.
template <class Number>
struct Cheapest {
  Edge<Number> edge;
  Number cost;

  void offer(const Edge<Number>& other, Number its_cost) {
    const bool is_cheaper = its_cost < cost;
    edge.height = is_cheaper ? other.height : edge.height;
    edge.slope = is_cheaper ? other.slope : edge.slope;
    cost = is_cheaper ? its_cost : cost;
  }
};

template <class Number>
struct Band {
  Number low, high, slope;
};

template <class Number>
struct Limit {
  Number a, b, low, high;
};

/// One row's part in a step. The next point is read early, so that no step waits for memory.
template <class Number>
struct RowWork {
  Limit<Number> shared,
      ahead;  ///< At the point that this step shares with the next, and beyond it.
  Band<Number> bands[2];
};

/// For low <= of_w w + of_x x <= high. A row with no w in it gets very steep lines.
template <class Number>
inline Band<Number> band_of(Number of_w, Number of_x, Number low, Number high) {
  constexpr auto least = Number(1e-18);
  const bool flips = of_w < -least;
  const Number scale = 1 / (flips || of_w > least ? of_w : least);
  return {(flips ? high : low) * scale, (flips ? low : high) * scale, of_x * scale};
}

/// `Lanes` are those that work on one path together. Each has a share of the rows, and `work` is
/// its room for them.
template <class Number, class Lanes, class In, class Out>
inline void time_optimally(const Lanes& lanes, const PathLimits<In, Out>& path,
                           RowWork<Number>* work) {
  // Lines are read just short of x. Where a steep one bounds x, its height there is all rounding.
  constexpr auto inside = Number(sizeof(Number) == 4 ? 1 - 1e-6 : 1 - 4e-15);
  const int last = path.points - 1;
  const auto within = [](int i, int most) { return i < 0 ? 0 : i > most ? most : i; };
  const auto limit_at = [&](int point, int row) {
    const unsigned at = within(point, last) * path.rows + row;
    return Limit<Number>{Number(lanes.read(path.a + at)), Number(lanes.read(path.b + at)),
                         Number(lanes.read(path.low + at)), Number(lanes.read(path.high + at))};
  };
  Number step_ahead = 0;
  const auto set_out = [&](int point, int way) {
    step_ahead = Number(path.step[within(point, last - 1)]);
    lanes.for_each_row([&](int own, int row) {
      work[own].shared = limit_at(point, row);
      work[own].ahead = limit_at(point + way, row);
    });
  };
  // For step i, which a walk that way has come to. Returns twice its length.
  const auto load_bands = [&](int i, int way) {
    const Number span = 2 * step_ahead;
    step_ahead = Number(path.step[within(i + way, last - 1)]);
    lanes.for_each_row([&](int own, int row) {
      RowWork<Number>& it = work[own];
      const Limit<Number> from = way > 0 ? it.shared : it.ahead;
      const Limit<Number> to = way > 0 ? it.ahead : it.shared;
      it.bands[0] = band_of(from.a, span * from.b, span * from.low, span * from.high);
      it.bands[1] = band_of(to.a + span * to.b, span * to.b, span * to.low, span * to.high);
      it.shared = it.ahead;
      it.ahead = limit_at(way > 0 ? i + 2 : i - 1, row);
    });
    return span;
  };
  const auto for_each_band = [&](auto visit) {
    lanes.for_each_row([&](int own, int /*row*/) {
      visit(work[own].bands[0]);
      visit(work[own].bands[1]);
    });
  };

  // Backward: the largest x from which the robot can still stop. It waits in the outputs, in two
  // parts, as they may be narrower than the arithmetic.
  const auto put = [&](int i, Number rate, Number time) {
    if (!lanes.writes()) return;
    path.rate[i] = Out(rate);
    path.time[i] = Out(time);
  };
  constexpr auto fastest = Number(sizeof(Out) == 2 ? 6e4 : 1e12);
  Number most = 0;
  put(last, 0, 0);
  set_out(last, -1);
#pragma unroll 1
  for (int i = last - 1; i > 0; --i) {
    load_bands(i, -1);
    const Edge<Number> fullest{most, 1};
    // Only the last step may end at rest, or the next could take for ever.
    const Edge<Number> slowest{0, Number(i == last - 1 ? 1 : 0.75)};
    // Newton's method on the gap between the lowest top and the highest bottom. Any two that meet
    // bound x from above, so it starts from those at the next point's answer.
    Number x = most;
    for (bool is_first = true, falls = true; lanes.any(falls); is_first = false) {
      const Number near = inside * x;
      Cheapest<Number> lowest{fullest, fullest.at(near)};
      Cheapest<Number> highest{slowest, -slowest.at(near)};
      for_each_band([&](const Band<Number>& band) {
        const Edge<Number> upper{band.high, band.slope};
        const Edge<Number> lower{band.low, band.slope};
        lowest.offer(upper, upper.at(near));
        highest.offer(lower, -lower.at(near));
      });
      const Edge<Number> top = lanes.best(lowest);
      const Edge<Number> bottom = lanes.best(highest);
      const Number meeting = (top.height - bottom.height) / (top.slope - bottom.slope);
      if (is_first) x = fastest;
      const bool is_lower = top.slope > bottom.slope && meeting < x;
      if (is_lower) x = meeting;
      falls = is_lower || is_first;
    }
    most = x;
    put(i, most, most - Number(Out(most)));
  }
  lanes.share_writes();

  // Forward: as fast as that and the limits allow.
  Number x = 0;
  Number rate = 0;
  Number time = 0;
  put(0, 0, 0);
  set_out(0, 1);
  Out parts[2]{path.rate[1], path.time[1]};
#pragma unroll 1
  for (int i = 0; i < last; ++i) {
    Number next = Number(parts[0]) + Number(parts[1]);
    parts[0] = path.rate[within(i + 2, last)];
    parts[1] = path.time[within(i + 2, last)];
    const Number span = load_bands(i, 1);
    for_each_band([&](const Band<Number>& band) {
      const Number reached = x + Edge<Number>{band.high, band.slope}.at(inside * x);
      if (reached < next) next = reached;
    });
    next = lanes.least(next);
    x = next < 0 ? 0 : next;
    const Number before = rate;
    rate = sqrt(x);
    time += span / (before + rate);
    put(i + 1, rate, time);
  }
}
