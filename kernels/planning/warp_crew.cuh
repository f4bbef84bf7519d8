// A GPU's warp as a crew. The emitter puts `position_count`, `placed_count`,
// `place_still` and `place_moving` before it.

constexpr int crew_size = 32;
constexpr unsigned whole_warp = ~0U;
constexpr int placed_stride = 1;

inline int own_lane() { return threadIdx.x % crew_size; }
inline Real load_across(const Real* row) { return row[own_lane()]; }
inline Real lane_numbers() { return Real(own_lane()); }
inline unsigned lanes_where(bool test) { return __ballot_sync(whole_warp, test); }
inline Real from_lane(Real x, int lane) { return __shfl_sync(whole_warp, x, lane); }
inline Real least_of_lanes(Real x) {
  for (int half = crew_size / 2; half > 0; half /= 2)
    x = least(x, __shfl_xor_sync(whole_warp, x, half));
  return x;
}

inline bool sparse_lanes() { return own_lane() % 4 == 3; }
inline bool only_lane(int /*lane*/) { return true; }

/// Inside a sweep each thread goes its own way, so they leave word in shared memory. When they see
/// it changes nothing but their work.
class Hindrance {
 public:
  explicit Hindrance(bool finds_first) : finds_first_(finds_first) {
    __syncwarp();
    first() = crew_size;
    __syncwarp();
  }

  void note(bool is_blocked) {
    if (is_blocked) atomicMin(&first(), finds_first_ ? own_lane() : 0);
  }
  bool matters() const { return own_lane() < const_cast<volatile int&>(first()); }
  int first_lane() const {
    __syncwarp();
    return first();
  }

 private:
  static int& first() {
    __shared__ int lane;
    return lane;
  }

  bool finds_first_;
};

template <class Visit>
void together(int count, Visit visit) {
  __syncwarp();
  for (int i = own_lane(); i < count; i += crew_size) visit(i);
  __syncwarp();
}

inline unsigned read_shared(const volatile unsigned& number) {
  return __shfl_sync(whole_warp, unsigned{number}, 0);
}
inline void lower_shared(unsigned& number, unsigned to) { atomicMin(&number, to); }
inline int width_of(const Heat& /*heat*/) { return position_count; }

struct Rig {
  struct {
    const Real* uniforms;
  } still, moving;
  const unsigned* stop;  ///< In the host's memory.
};

inline bool is_stopped(const Rig& rig) { return read_shared(*rig.stop) != 0; }

struct Placer {
  Rig rig;
  bool is_moving;

  __forceinline__ void operator()(const Real* inputs, Real* placed) const {
    is_moving ? place_moving<1>(rig.moving, inputs, placed)
              : place_still<1>(rig.still, inputs, placed);
  }
};

#define OUT_OF_LINE __noinline__

// They are two arrays, so that the first can stay in registers.
#define WORK(name, rig, is_moving)                               \
  Real inputs[1 + 2 * position_count], placed[placed_count + 1]; \
  Work name {                                                    \
    inputs, placed, nullptr, true, { rig, is_moving }            \
  }
