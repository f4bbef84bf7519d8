// The code over lanes, for a CPU's vector registers. It is included once for each precision and
// instruction set, in a namespace that has `Real` and `Instructions`.

#include "kernels/lanes/one_lane.cuh"

using Number = xsimd::batch<Real, Instructions>;
using Mask = Number::batch_bool_type;
constexpr int lane_count = Number::size;
constexpr int row_stride = tile_items;
constexpr int placed_stride = tile_items;

using std::copysign, std::fabs, std::sqrt;

inline Number least(const Number& a, const Number& b) { return xsimd::min(a, b); }
inline Number most(const Number& a, const Number& b) { return xsimd::max(a, b); }
inline Number choose(const Mask& test, const Number& then, const Number& otherwise) {
  return xsimd::select(test, then, otherwise);
}
inline Number choose(const Mask& test, Real then, Real otherwise) {
  return choose(test, Number(then), Number(otherwise));
}
inline Real lane_of(const Number& x, int lane) { return x.data[lane]; }
inline void set_lane(Number& x, int lane, Real value) { x.data[lane] = value; }
inline unsigned shifted_in_sign(unsigned bits, const Number& x) {
  return 2 * bits + (any(x < zero) ? 1 : 0);
}
inline Number load_lanes(const Real* row) { return Number::load_aligned(row); }
inline void store_lanes(Real* row, const Number& value) { value.store_aligned(row); }

template <class Visit>
void for_each_lane(const Mask& test, Visit visit) {
  for (unsigned left = test.mask(); left != 0; left &= left - 1) visit(lowest_bit(left));
}

struct Placer {
  const Tile<Real>& tile;
  int count;

  void operator()(const Real* inputs, Real* placed) const {
    tile.place(tile.code, inputs, placed, count);
  }
};

// Each uses those before it.
// clang-format off
#include "kernels/lanes/work.cuh"
#include "kernels/collision/algebra.cuh"
#include "kernels/collision/surface.cuh"
#include "kernels/collision/convex.cuh"
#include "kernels/collision/separation.cuh"
#include "kernels/collision/site.cuh"
#include "kernels/collision/sweep.cuh"
#include "kernels/collision/shortlist.cuh"
#include "kernels/collision/verdicts.cuh"
// clang-format on
