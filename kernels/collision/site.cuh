// A posed robot in its world, and the pairs that are checked there.

using World = WorldRecord<Real>;
using Part = PartRecord<Real>;
using Cluster = ClusterRecord<Real>;
using Ball = BallRecord<Real>;
using Points = Triple<Number>;

/// A part, and either another part or, counting on from the last of those, an obstacle's shape.
struct Pair {
  int part, other;
};

/// A world, and the robot in it as `Work::place` has left it.
struct Site {
  const World& world;
  const Work& work;

  /// Clearances under this may be rounding, as a mesh's f32 vertices have in any precision. It is
  /// not under 1 if the configuration is no use.
  Number rounding() const {
    return (work.placed(0) + world.scene_size) * Real(is_single ? 1e-6 : 1e-13) + Real(1e-6);
  }

  template <class N, class Row>
  static Frame<N> read_pose(int body, Row row) {
    const auto triple = [&](int k) {
      const int first = 1 + 12 * body + 3 * k;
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

  /// The most by which its balls' gap can be under the truth, once they overlap.
  Real excess(Pair pair) const {
    return world.parts[pair.part].excess + (is_self(pair) ? world.parts[pair.other].excess : zero);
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
