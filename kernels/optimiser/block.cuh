// A GPU's kernel for the optimiser's step, in which a block has one guess.

struct Block {
  using Lanes = float;
  static float positive_part(float x) { return fmaxf(x, 0); }

  template <class Visit>
  static void visit_own(int rows, int columns, Visit visit) {
    for (int at = threadIdx.x; at < rows * columns; at += threads) {
      const int row = rows == 1 ? 0 : at / columns;
      visit(row, at - row * columns);
    }
  }

  template <class Visit>
  static void each(int rows, int columns, Visit visit) {
    visit_own(rows, columns, visit);
    __syncthreads();
  }

  template <class Term>
  static float sum(int rows, int columns, Term term) {
    float own = 0;
    visit_own(rows, columns, [&](int row, int column) { own += term(row, column); });
    return total_of(own);
  }

  /// In a fixed order, so that every thread, and every run, gets the same.
  static float total_of(float own) {
    __shared__ float of_warps[threads / warp];
    for (int apart = warp / 2; apart > 0; apart /= 2) own += __shfl_xor_sync(~0U, own, apart);
    if (threadIdx.x % warp == 0) of_warps[threadIdx.x / warp] = own;
    __syncthreads();
    float total = 0;
    for (int i = 0; i < threads / warp; ++i) total += of_warps[i];
    __syncthreads();
    return total;
  }
};

struct Arguments {
  Call call;
  Batch batch;
  int begins;
};

extern "C" __global__ void __launch_bounds__(threads)
    optimiser_step_kernel(const __grid_constant__ Arguments arguments) {
  const Step<Block> step(arguments.batch, blockIdx.x);
  arguments.begins != 0 ? step.begin() : step.advance();
}
