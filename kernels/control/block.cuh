// A GPU's kernels for iLQR, in which a block has one guess. `sizes` and `Arguments` come before.

struct Block {
  static void sync() { __syncthreads(); }

  template <class Visit>
  static void each(int count, Visit visit) {
    for (int i = threadIdx.y * warp + threadIdx.x; i < count; i += warps * warp) visit(i);
  }
  template <class Visit>
  static void each_row(int count, Visit visit) {
    for (int i = threadIdx.y; i < count; i += warps) visit(i);
  }
  template <class Visit>
  static void each_column(int first, int end, Visit visit) {
    for (int j = first + threadIdx.x; j < end; j += warp) visit(j);
  }
  template <class Visit>
  static void each_trial(int count, Visit visit) {
    each(count * trials, [&](int at) { visit(at / trials, at % trials); });
  }

  static void prefetch(const double* first, int count) {
    constexpr int line = 128 / sizeof(double);
    each((count + line - 1) / line,
         [&](int i) { asm volatile("prefetch.global.L1 [%0];" ::"l"(first + i * line)); });
  }

  static __forceinline__ void add_product(Rows<double> sum, Rows<const double> a,
                                          Rows<const double> b, int rows, int columns, int depth) {
    each(rows * columns, [&](int at) {
      const int i = at / columns, j = at % columns;
      double total = sum(i, j);
#pragma unroll 16
      for (int k = 0; k < depth; ++k) total = fma(a(k, i), b(k, j), total);
      sum(i, j) = total;
    });
  }
};

extern __shared__ double shared[];

#ifdef SWEEPS
extern "C" __global__ void __launch_bounds__(warps* warp)
    riccati_sweep_kernel(const __grid_constant__ Arguments arguments) {
  constexpr Sizes is{positions, freedoms};
  const Batch& batch = arguments.batch;
  const Block block;
  double* room = is_shared ? shared : batch.room + Size(blockIdx.x) * is.sweep_room;
  Sweep<Block>(block, is, batch, blockIdx.x, room).run();
}
#else
struct SteppingBlock : Block {
  const Arguments& arguments;

  /// A thread's column of some rows, less the tracer's own.
  template <int Count>
  struct Column {
    double numbers[Count];

    __forceinline__ explicit Column(const double* rows) {
#pragma unroll
      for (int i = 1; i < Count; ++i) numbers[i] = rows[i * trials + threadIdx.x % trials];
    }
  };

  __forceinline__ void advance(const double* inputs, double* results) const {
    if (threadIdx.y > 0 || threadIdx.x >= trials) return;
    const Column<Sizes{positions, freedoms}.inputs> own(inputs);
    advance_trial<trials>(arguments.of_step, own.numbers, results + threadIdx.x);
  }

  /// Knots' costs do not wait on each other, so every thread takes some.
  __forceinline__ const double* weigh(const double* tried, int knots, double* totals) const {
    constexpr int kept = Sizes{positions, freedoms}.kept;
    constexpr int groups = warps * warp / trials;
    __shared__ double parts[groups][2 * trials];
    const int group = (threadIdx.y * warp + threadIdx.x) / trials;
    double cost = 0, overshoot = 0;
    for (int knot = group; knot < knots; knot += groups) {
      const Column<kept> own(tried + knot * kept * trials);
      double both[2];
      weigh_knot<1>(arguments.of_cost, own.numbers, both);
      cost += both[0];
      overshoot += both[1];
    }
    parts[group][threadIdx.x % trials] = cost;
    parts[group][trials + threadIdx.x % trials] = overshoot;
    sync();
    each(2 * trials, [&](int i) {
      totals[i] = 0;
      for (int k = 0; k < groups; ++k) totals[i] += parts[k][i];
    });
    sync();
    return totals;
  }
};

extern "C" __global__ void __launch_bounds__(warps* warp)
    line_search_kernel(const __grid_constant__ Arguments arguments) {
  constexpr Sizes is{positions, freedoms};
  search(SteppingBlock{{}, arguments}, is, arguments.batch, blockIdx.x, {shared, trials},
         {shared + is.inputs * trials, trials});
}
#endif
