// The search, for a CPU's vector registers. It is included once for each instruction set, in a
// namespace that has `Instructions`.

using Real = float;
#include "kernels/lanes/vector_lanes.hpp"

constexpr int crew_size = lane_count;

inline Number load_across(const Real* row) { return Number::load_unaligned(row); }
inline Number lane_numbers() {
  static constexpr Real numbers[]{0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 13, 14, 15};
  return load_across(numbers);
}
inline unsigned lanes_where(const Mask& test) { return test.mask(); }
inline Real from_lane(const Number& x, int lane) { return lane_of(x, lane); }
inline Real least_of_lanes(const Number& x) { return xsimd::reduce_min(x); }
/// Those that are worth work which each must do by itself.
inline Mask sparse_lanes() { return Mask::from_mask(0x8888U >> (16 - crew_size)); }
inline Mask only_lane(int lane) { return lane_numbers() == Real(lane); }
class Hindrance {
 public:
  explicit Hindrance(bool finds_first) : finds_first_(finds_first) {}

  void note(const Mask& is_blocked) {
    if (any(is_blocked))
      first_ = finds_first_ ? lowest_bit(lanes_where(is_blocked) | 1U << first_) : 0;
  }
  Mask matters() const { return lane_numbers() < Real(first_); }
  int first_lane() const { return first_; }

 private:
  bool finds_first_;
  int first_ = crew_size;
};

template <class Visit>
void together(int count, Visit visit) {
  for (int i = 0; i < count; ++i) visit(i);
}

inline unsigned read_shared(const unsigned& number) { return number; }
inline void lower_shared(unsigned& number, unsigned to) { number = to < number ? to : number; }
inline int width_of(const Heat& heat) { return heat.layout.width; }

using Rig = CpuRig;

inline bool is_stopped(const Rig& rig) { return rig.is_over(); }

inline Work work_on(const Tile<Real>& tile) {
  return {tile.inputs, tile.placed, nullptr, Mask(true), {tile, crew_size}};
}

#define WORK(name, rig, is_moving) Work name = work_on((is_moving) ? (rig).moving : (rig).still)

#define OUT_OF_LINE __attribute__((flatten, noinline))

// Each uses those before it.
// clang-format off
#include "kernels/planning/random.cuh"
#include "kernels/planning/crew.cuh"
#include "kernels/planning/probe.cuh"
#include "kernels/planning/proof.cuh"
#include "kernels/planning/connect.cuh"
#include "kernels/planning/shortcuts.cuh"
#include "kernels/planning/heat.cuh"
// clang-format on
