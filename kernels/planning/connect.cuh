// RRT-Connect (Kuffner and LaValle, 2000), with dynamic domains (Yershova and others, 2005). Trees
// grow on probes alone, and only a path that joins them is proved.

/// A tree in a racer's memory. A parent comes before its children, and a root is its own.
struct SearchTree {
  const Crew& crew;
  Real* nodes;
  int count;

  Real& at(int node, int row) const { return nodes[crew.layout().in_tree(node, row)]; }
  int parent_of(int node) const { return int(at(node, crew.width() + parent_row)); }
  /// Samples further than this do not draw the node. It is negative if the node has been cut off.
  Real& domain_of(int node) const { return at(node, crew.width() + domain_row); }

  void read(int node, Real* q) const {
    together(crew.width(), [&](int k) { q[k] = at(node, k); });
  }
  int add(const Real* q, int parent) {
    const int width = crew.width();
    together(width + node_rows, [&](int k) {
      at(count, k) = k < width ? q[k] : k == width + parent_row ? Real(parent) : far;
    });
    return count++;
  }

  struct Nearest {
    int node;
    Real distance;
  };
  Nearest nearest(const Real* q) const {
    Number best = far, which = zero;
    for (int first = 0; first < count; first += crew_size) {
      const Real* rows = &at(first, 0);
      Number sum = zero;
      for (int k = 0; k < crew.width(); ++k) {
        const Number way = load_across(rows + k * block_nodes) - q[k];
        sum = sum + way * way;
      }
      const Number node = lane_numbers() + Real(first);
      const Mask is_alive = load_across(rows + (crew.width() + domain_row) * block_nodes) > zero;
      const Mask is_nearer = node < Real(count) && is_alive && sum < best;
      best = choose(is_nearer, sum, best);
      which = choose(is_nearer, node, which);
    }
    const Real least_sum = least_of_lanes(best);
    return {int(from_lane(which, lowest_bit(lanes_where(best == least_sum)))), sqrt(least_sum)};
  }

  int depth_of(int node) const {
    int depth = 1;
    for (; parent_of(node) != node; node = parent_of(node)) ++depth;
    return depth;
  }
  int ancestor_of(int node, int generations) const {
    for (; generations > 0; --generations) node = parent_of(node);
    return node;
  }
  /// With all that has grown from it.
  void cut_off(int node) const {
    together(1, [&](int) {
      domain_of(node) = -1;
      for (int later = node + 1; later < count; ++later) {
        if (domain_of(parent_of(later)) < 0) domain_of(later) = -1;
      }
    });
  }
};

inline SearchTree tree_of(const Crew& crew, int which) {
  return {crew, crew.memory + crew.layout().tree(which),
          which == 0 ? crew.own.node_counts[0] : crew.own.node_counts[1]};
}

inline int add_node(Crew& crew, int which, const Real* q, int parent) {
  const int node = tree_of(crew, which).add(q, parent);
  crew.own.node_counts[0] += 1 - which;
  crew.own.node_counts[1] += which;
  return node;
}

/// Takes the path through those two nodes if it is proved. If not, what failed is cut off.
inline void try_path(Crew& crew, int start_node, int goal_node) {
  const SearchTree starts = tree_of(crew, 0), goals = tree_of(crew, 1);
  const int before = starts.depth_of(start_node);
  const int count = before + goals.depth_of(goal_node);
  if (count > most_points) return;
  for (int i = before, node = start_node; i-- > 0; node = starts.parent_of(node))
    starts.read(node, crew.point(i));
  for (int i = before, node = goal_node; i < count; ++i, node = goals.parent_of(node))
    goals.read(node, crew.point(i));
  const int line = unproved_line(crew, crew.point(0), count);
  crew.own.failed_proofs += line == proved ? 0 : 1;
  if (line == proved) {
    crew.own.point_count = count;
    crew.own.bridge[0] = start_node;
    crew.own.bridge[1] = goal_node;
  } else if (line < before - 1) {
    starts.cut_off(starts.ancestor_of(start_node, before - 2 - line));
  } else if (line >= before) {
    goals.cut_off(goals.ancestor_of(goal_node, line - before));
  }
}

/// Most searches end within a few dozen checks. One that does not takes more care.
inline bool drags_on(const Crew& crew) { return crew.own.checks > 60; }

struct Advance {
  bool is_whole;
  bool is_worth_keeping;
};

/// Probes a line, and draws `to` back into its free part. The berth narrows as a search goes on, so
/// that no passage is too tight.
inline Advance advance(Crew& crew, const Real* from, Real* to, Real spacing, Real least_kept) {
  const Real berth = Real(0.005) / (one + Real(0.03) * Real(crew.own.checks));
  const Real fineness = one + least(Real(crew.own.failed_proofs) / 2, Real(4));
  const bool keeps_part = drags_on(crew);
  const Real share = free_share(crew, from, to, {spacing / fineness, berth, keeps_part});
  if (share == one) return {true, true};
  if (share * crew.distance(from, to) < least_kept) return {false, false};
  crew.mix(to, from, to, Real(0.8) * share);
  return {false, true};
}

/// Goes from a node, which is at `q`, toward the other tree.
inline void connect(Crew& crew, int which, int node, const Real* q) {
  const SearchTree other = tree_of(crew, 1 - which);
  const int target = other.nearest(q).node;
  Real* to = crew.spare_point(2);
  other.read(target, to);
  const auto [is_whole, is_worth_keeping] = advance(crew, q, to, 0.2, 1);
  if (is_whole) return try_path(crew, which == 0 ? node : target, which == 0 ? target : node);
  if (is_worth_keeping) add_node(crew, which, to, node);
}

inline void plant_roots(Crew& crew) {
  add_node(crew, 0, crew.end(0), 0);
  for (int goal = 0; goal < crew.quest.goal_count; ++goal)
    add_node(crew, 1, crew.end(1 + goal), goal);
}

/// A random way from a node that leans toward the other end. It leaves clutter far more often than
/// the way to a uniform sample, which is nearly always toward the middle of the box.
inline void aim_dart(const Crew& crew, const Real* from, const Real* other_end, Real* to) {
  together(crew.width(), [&](int k) {
    const Real aim = (from[k] + other_end[k]) / 2 + 4 * crew.random(k) - 2;
    to[k] = most(crew.lower()[k], least(crew.upper()[k], aim));
  });
}

/// Grows the smaller tree by a step, and then toward the other.
inline void grow(Crew& crew) {
  constexpr Real longest_step = 1.4;
  const int draw = int(crew.own.draws++);
  if (draw < crew.quest.goal_count) return connect(crew, 1, draw, crew.end(1 + draw));
  const int which = crew.own.node_counts[1] <= crew.own.node_counts[0] ? 1 : 0;
  const SearchTree tree = tree_of(crew, which);
  Real* from = crew.spare_point(0);
  Real* to = crew.spare_point(1);
  together(crew.width(), [&](int k) {
    to[k] = crew.lower()[k] + crew.random(k) * (crew.upper()[k] - crew.lower()[k]);
  });
  const auto [near, distance] = tree.nearest(to);
  if (drags_on(crew) && distance > tree.domain_of(near)) {
    if (draw % 8 == 0) ++crew.own.checks;  // They take time too.
    return;
  }
  tree.read(near, from);
  if (!drags_on(crew) || crew.random(-1) < Real(0.75))
    aim_dart(crew, from, crew.end(1 - which), to);
  crew.mix(to, from, to, longest_step / most(crew.distance(from, to), longest_step));
  const auto [is_whole, is_worth_keeping] =
      advance(crew, from, to, 0.1, 0.4 / (1 + Real(crew.own.checks) / 4096));
  if (!is_whole) set(tree.domain_of(near), crew.quest.domain);
  if (is_worth_keeping) connect(crew, which, add_node(crew, which, to, near), to);
}

inline bool has_blocked_end(Crew& crew) {
  for (int end = 0; end <= crew.quest.goal_count; ++end) {
    if (free_share(crew, crew.end(end), crew.end(end), {1, 0, false}) < one) return true;
  }
  return false;
}

constexpr unsigned trial_checks = 10000;

/// Goes on until it has a path, or `may_go_on` says no. Returns the checks that it had made before
/// its last step.
template <class MayGoOn>
unsigned search(Crew& crew, MayGoOn may_go_on) {
  Racer& own = crew.own;
  if (own.node_counts[0] == 0) {
    plant_roots(crew);
    own.is_exacting = crew.quest.world.is_exact == 0 && has_blocked_end(crew);
    own.is_done = crew.heat.is_trial != 0 && has_blocked_end(crew);
  }
  unsigned checks = own.checks;
  while (own.is_done == 0 && may_go_on()) {
    checks = own.checks;
    own.is_exacting |= checks > 2048 || crew.heat.round > 0;
    grow(crew);
    const int larger =
        own.node_counts[0] > own.node_counts[1] ? own.node_counts[0] : own.node_counts[1];
    own.is_done = own.point_count > 0 || larger + 2 > crew.layout().capacity ||
                  (crew.heat.is_trial != 0 && own.checks > trial_checks);
  }
  return checks;
}
