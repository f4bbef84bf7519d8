// From coarse to fine through a posed robot: each part's bound, then its balls. A query says how
// near a pair must be to matter, and what to do with those that are.

using World = WorldRecord<Real>;
using Part = PartRecord<Real>;
using Ball = BallRecord<Real>;
using Points = Triple<Number>;

/// A part, and either an earlier part or, counting on from the last of those, an obstacle's shape.
struct Pair {
  int part, other;
};

/// A world, and the robot in it as `Work::place` has left it.
struct Site {
  const World& world;
  const Work& work;

  /// Clearances under this may be rounding. It is not under 1 if the configuration is no use.
  Number rounding() const { return work.placed(0) * Real(is_single ? 1e-6 : 1e-13); }

  template <class N, class Row>
  static Frame<N> read_pose(int body, Row row) {
    if (body == 0)
      return {{one, zero, zero}, {zero, one, zero}, {zero, zero, one}, {zero, zero, zero}};
    const auto triple = [&](int k) {
      const int first = 12 * body - 11 + 3 * k;
      return Triple<N>{row(first), row(first + 1), row(first + 2)};
    };
    return {triple(0), triple(1), triple(2), triple(3)};
  }
  Frame<Number> pose_of(int body) const {
    return read_pose<Number>(body, [&](int row) { return work.placed(row); });
  }
  Pose pose_of(int body, int lane) const {
    return read_pose<Real>(body, [&](int row) { return work.placed(row, lane); });
  }

  bool is_self(Pair pair) const { return pair.other < world.part_count; }
  const Shape& obstacle(Pair pair) const { return world.shapes[pair.other - world.part_count]; }
  int other_body(Pair pair) const { return is_self(pair) ? world.parts[pair.other].body : 0; }
  int other_part(Pair pair) const { return is_self(pair) ? pair.other : obstacle(pair).part; }

  /// Whether its balls tell the truth.
  bool is_exact(Pair pair) const {
    return world.is_exact != 0 || (world.parts[pair.part].is_exact != 0 &&
                                   (!is_self(pair) || world.parts[pair.other].is_exact != 0));
  }

  /// Between the true shapes, for one lane.
  Contact refine(Pair pair, int lane, Real limit, Want want) const {
    const auto cargo_of = [&](int index) {
      const Part& part = world.parts[index];
      return Cargo{world.shapes + part.first_shape, world.shapes + part.end_shape,
                   pose_of(part.body, lane)};
    };
    return separation(cargo_of(pair.part),
                      is_self(pair) ? cargo_of(pair.other)
                                    : Cargo{&obstacle(pair), &obstacle(pair) + 1, pose_of(0, lane)},
                      limit, want);
  }
};

/// A ball that is near the pair's other, in the frame of that one's body or shape.
struct Approach {
  Number gap;
  Points normal, centre;
  int ball, other_ball;
};

/// Whether a squared distance is under a reach, which may be negative.
inline Mask is_within(const Number& squared, const Number& reach) {
  return squared < reach * fabs(reach);
}

/// Tests 32 candidates before it visits any. A GPU's threads then each visit their own at once,
/// where they would otherwise take turns.
template <class Candidates, class IsNear, class Visit>
void for_each_near(int words, Candidates candidates_in, IsNear is_near, Visit visit) {
  for (int word = 0; word < words; ++word) {
    unsigned near = 0;
    for (unsigned left = candidates_in(word); left != 0; left &= left - 1) {
      const int bit = lowest_bit(left);
      if (any(is_near(32 * word + bit))) near |= 1U << bit;
    }
    for (; near != 0; near &= near - 1) visit(32 * word + lowest_bit(near));
  }
}

template <class Visit>
void meet_part(const Site& site, const Part& part, const Frame<Number>& pose, const Part& other,
               const Number& limit, Visit visit) {
  const Frame<Number> relative = inverse(site.pose_of(other.body)) * pose;
  const Ball* balls = site.world.balls + part.first_ball;
  const int count = part.end_ball - part.first_ball;
  for_each_near((count + 31) / 32,
                [&](int word) { return count - 32 * word >= 32 ? ~0U : (1U << (count % 32)) - 1; },
                [&](int i) {
                  const Ball ball = balls[i];
                  const Points way = relative * ball.centre - other.bound.centre;
                  return is_within(dot(way, way), limit + (ball.radius + other.bound.radius));
                },
                [&](int i) {
                  const Ball ball = balls[i];
                  const Points centre = relative * ball.centre;
                  for (int j = other.first_ball; j < other.end_ball; ++j) {
                    const Ball target = site.world.balls[j];
                    const Points way = centre - target.centre;
                    const Real radii = ball.radius + target.radius;
                    if (!any(is_within(dot(way, way), limit + radii))) continue;
                    const Number apart = length(way);
                    visit(Approach{apart - radii, scaled(one / most(apart, tiny), way), centre,
                                   part.first_ball + i, j});
                  }
                });
}

template <class Visit>
void meet_obstacle(const Site& site, const Part& part, const Frame<Number>& pose,
                   const Shape& shape, const Number& limit, Visit visit) {
  const Frame<Number> relative = shape.inward * pose;
  for (int i = part.first_ball; i < part.end_ball; ++i) {
    const Ball ball = site.world.balls[i];
    const Points centre = relative * ball.centre;
    const auto [distance, normal] = surface_of(shape, centre, limit + ball.radius);
    const Number gap = distance - ball.radius;
    if (any(gap < limit)) visit(Approach{gap, normal, centre, i, -1});
  }
}

/// Calls `look(pair, meet)` for each checked pair whose bounds are nearer than `limit_of(pair)`.
/// `meet(limit, visit)` visits the pair's balls that are nearer than `limit` in some lane, and a
/// visit may lower that. The tips of the robot come first, being the likeliest to touch.
template <class IsOpen, class LimitOf, class Look>
void sweep(const Site& site, IsOpen is_open, LimitOf limit_of, Look look) {
  const World& world = site.world;
  for (int index = world.part_count - 1; index >= 0 && any(is_open()); --index) {
    const Part part = world.parts[index];
    const Frame<Number> pose = site.pose_of(part.body);
    const Points centre = pose * part.bound.centre;
    const unsigned* checks = world.checks + index * (world.part_words + world.obstacle_words);
    for_each_near(
        world.part_words, [&](int word) { return checks[word]; },
        [&](int i) {
          const Part other = world.parts[i];
          const Points way = centre - site.pose_of(other.body) * other.bound.centre;
          return is_within(dot(way, way),
                           limit_of(Pair{index, i}) + (part.bound.radius + other.bound.radius));
        },
        [&](int i) {
          look(Pair{index, i}, [&](const Number& limit, auto visit) {
            meet_part(site, part, pose, Part(world.parts[i]), limit, visit);
          });
        });
    for_each_near(
        world.obstacle_words, [&](int word) { return checks[world.part_words + word]; },
        [&](int i) {
          const Shape& shape = world.shapes[i];
          const Number reach = limit_of(Pair{index, world.part_count + i}) + part.bound.radius;
          return surface_of(shape, shape.inward * centre, reach).distance < reach;
        },
        [&](int i) {
          look(Pair{index, world.part_count + i}, [&](const Number& limit, auto visit) {
            meet_obstacle(site, part, pose, world.shapes[i], limit, visit);
          });
        });
  }
}

/// The least gap between a pair's balls, or `limit` if that is less.
template <class Meet>
Number least_gap(Meet meet, Number limit) {
  meet(limit, [&](const Approach& approach) { limit = least(limit, approach.gap); });
  return limit;
}

/// Each lane's pair, as places in the world's parts.
struct Culprits {
  Number part = -one, other = -one;

  void set(const Mask& where, const Site& site, Pair pair) {
    part = choose(where, Real(pair.part), part);
    other = choose(where, Real(site.other_part(pair)), other);
  }
  void set_one(int lane, const Site& site, Pair pair) {
    set_lane(part, lane, Real(pair.part));
    set_lane(other, lane, Real(site.other_part(pair)));
  }
  void give(Work& work, int row) const {
    work.give(row, part);
    work.give(row + 1, other);
  }
};

/// Pairs that wait to be refined. A GPU's threads then refine at the same time, and the deepest
/// pair, which comes first, often spares the others.
class Shortlist {
 public:
  /// `refine(lane, pair, gap)` is for when a lane's list is full.
  template <class Refine>
  void add(const Mask& where, Pair pair, const Number& gap, Refine refine) {
    for_each_lane(where, [&](int lane) {
      const int count = int(lane_of(counts_, lane));
      if (count == room) return refine(lane, pair, lane_of(gap, lane));
      entries_[lane][count] = {pair, lane_of(gap, lane)};
      set_lane(counts_, lane, Real(count + 1));
    });
  }

  template <class Refine>
  void drain(Refine refine) {
    for_each_lane(counts_ > zero, [&](int lane) {
      Entry* entries = entries_[lane];
      for (int count = int(lane_of(counts_, lane)); count > 0;) {
        int deepest = 0;
        for (int i = 1; i < count; ++i)
          deepest = entries[i].gap < entries[deepest].gap ? i : deepest;
        refine(lane, entries[deepest].pair, entries[deepest].gap);
        entries[deepest] = entries[--count];
      }
    });
  }

  static constexpr int room = 16;
  struct Entry {
    Pair pair;
    Real gap;
  };
  /// The entries are apart from the counts, which can then stay in registers.
  using Entries = Entry[lane_count][room];
  explicit Shortlist(Entries& entries) : entries_(entries) {}

 private:
  Entries& entries_;
  Number counts_ = zero;
};
