// The optimal-timing kernel. A path has `lanes` neighbouring threads, and `points` and `rows` are
// its size.

struct Arguments {
  Call call;
  const Given *a, *b, *low, *high, *step;
  Stored *rate, *time;
};

constexpr int own_rows = (rows + lanes - 1) / lanes;

/// A warp's paths keep in step, so that every shuffle takes all of it.
struct WarpLanes {
  bool has_path;

  bool writes() const { return has_path && threadIdx.x == 0; }
  void share_writes() const { __syncwarp(); }
  bool any(bool test) const { return __any_sync(~0U, test); }

  /// Each path is a stream of its own, and memory gives whole lines sooner than their pieces.
  Half read(const Half* place) const { return *place; }
  float read(const float* place) const {
    float x;
    asm("ld.global.nc.L2::128B.f32 %0, [%1];" : "=f"(x) : "l"(place));
    return x;
  }
  double read(const double* place) const {
    double x;
    asm("ld.global.nc.L2::128B.f64 %0, [%1];" : "=d"(x) : "l"(place));
    return x;
  }

  template <class Visit>
  void for_each_row(Visit visit) const {
#pragma unroll
    for (int own = 0; own < own_rows; ++own)
      visit(own, min(own * lanes + int(threadIdx.x), rows - 1));
  }

  Real least(Real x) const {
    __syncwarp();  // Every lane has read what the first may now write.
#pragma unroll
    for (int gap = 1; gap < lanes; gap *= 2) x = fmin(x, __shfl_xor_sync(~0U, x, gap));
    return x;
  }

  Edge<Real> best(const Cheapest<Real>& cheapest) const {
    const auto [edge, own] = cheapest;
    if constexpr (lanes == 1) return edge;
    const unsigned first = threadIdx.y * lanes % warp;
    const int winner = __ffs(__ballot_sync(~0U, !(own > least(own))) >> first) - 1;
    return {__shfl_sync(~0U, edge.height, winner, lanes),
            __shfl_sync(~0U, edge.slope, winner, lanes)};
  }
};

/// The compiler would work each address out from the start, with 64-bit sums at every step.
template <class Number>
Number* kept(Number* place) {
  asm("" : "+l"(place));
  __builtin_assume(__isGlobal(place));
  return place;
}

extern "C" __global__ void optimal_timing_kernel(const __grid_constant__ Arguments arguments) {
  const Size count = arguments.call.count;
  const Size wanted = Size(blockIdx.x) * blockDim.y + threadIdx.y;
  if (wanted - threadIdx.y % (warp / lanes) < count) {
    const Size path = min(wanted, count - 1);
    const Size first = path * points * rows;
    RowWork<Real> work[own_rows];
    time_optimally(
        WarpLanes{wanted < count},
        PathLimits<Given, Stored>{kept(arguments.a + first), kept(arguments.b + first),
                                  kept(arguments.low + first), kept(arguments.high + first),
                                  kept(arguments.step + path * (points - 1)),
                                  kept(arguments.rate + path * points),
                                  kept(arguments.time + path * points), points, rows},
        work);
  }
  arguments.call.announce();
}
