// A crew is the lanes of a CPU's vector register, or a GPU's warp. It runs one racer, and all its
// lanes take the same branches. Each device puts these before it:
//   crew_size, lane_numbers   how many lanes, and 0, 1, 2 and so on
//   lanes_where               a bit for each lane that passes a test
//   from_lane, least_of_lanes one number for the whole crew
//   load_across               neighbouring numbers, one for each lane
//   together                  calls a function for each index, and waits for what it writes
//   is_stopped                whether the host has asked for an end
//   Hindrance                 the first lane that is blocked, after which none matters
//   Rig, WORK                 the traced kinematics, and a Work that runs them

struct Crew {
  const Heat& heat;
  const QuestRecord& quest;
  const Rig& rig;
  Racer own;
  float* memory;
  unsigned stream;  ///< Of random numbers.

  int width() const { return width_of(heat); }
  RacerLayout layout() const { return {width(), heat.layout.capacity}; }
  const Real* lower() const { return quest.corners; }
  const Real* upper() const { return quest.corners + width(); }
  /// The start, and then each goal.
  const Real* end(int which) const { return quest.corners + (2 + which) * width(); }
  Real* spare_point(int which) const { return memory + layout().point(which); }
  Real* point(int index, int path = 0) const {
    return memory + layout().path(path) + index * width();
  }

  /// Counts one. Once the host has asked it to stop, slow checks all fail.
  bool begin_check() {
    ++own.checks;
    return quest.is_plain != 0 || !is_stopped(rig);
  }
  /// A copy, from which the compiler drops what a plain quest never needs.
  template <bool IsPlain>
  World world() const {
    World copy = quest.world;
    if (IsPlain) {
      copy.is_exact = 1;
      copy.has_meshes = 0;
    }
    return copy;
  }

  /// From 0 to 1. It depends only on the racer, `own.draws` and `index`.
  Real random(int index) const {
    return random_share((own.draws * 0x9E3779B9U + stream) ^ (index * 0x85EBCA6BU));
  }

  Real distance(const Real* from, const Real* to) const {
    Real sum = 0;
    for (int k = 0; k < width(); ++k) sum += (to[k] - from[k]) * (to[k] - from[k]);
    return sqrt(sum);
  }
  void mix(Real* out, const Real* from, const Real* to, Real share) const {
    together(width(), [&](int k) { out[k] = from[k] + share * (to[k] - from[k]); });
  }
  void copy(Real* out, const Real* from, int rows = 1) const {
    together(rows * width(), [&](int k) { out[k] = from[k]; });
  }
};

template <class Value>
void set(Value& place, Value value) {
  together(1, [&](int) { place = value; });
}
