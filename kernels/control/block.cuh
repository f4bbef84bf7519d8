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

  __forceinline__ void advance(const double* inputs, double* results) const {
    if (threadIdx.y > 0 || threadIdx.x >= trials) return;
    constexpr int count = Sizes{positions, freedoms}.inputs;
    double own[count];
#pragma unroll
    for (int i = 1; i < count; ++i) own[i] = inputs[i * trials + threadIdx.x];
    advance_trial<trials>(arguments, own, results + threadIdx.x);
  }
};

extern "C" __global__ void __launch_bounds__(warps* warp)
    line_search_kernel(const __grid_constant__ Arguments arguments) {
  constexpr Sizes is{positions, freedoms};
  search(SteppingBlock{{}, arguments}, is, arguments.batch, blockIdx.x, {shared, trials},
         {shared + is.inputs * trials, trials});
}
#endif
