#include <cstring>

#include "kernels/control/back_ends.hpp"
#include "kernels/runtime/buffer.hpp"
#include "kernels/runtime/cpu_workers.hpp"
#include "kernels/runtime/vector_loops.hpp"
#include "kernels/trace/tile_code.hpp"

namespace kinescope::control {
namespace {

#include "kernels/control/search.cuh"
#include "kernels/control/sweep.cuh"

/// Some rows of a product's sum, `Width` columns wide, which stay in registers.
template <int Height, int Width>
void add_block(Rows<double> sum, Rows<const double> a, Rows<const double> b, int depth) {
  using Lanes [[gnu::vector_size(Width * sizeof(double))]] = double;
  Lanes totals[Height];
#pragma GCC unroll 8
  for (int i = 0; i < Height; ++i) std::memcpy(&totals[i], &sum(i, 0), sizeof(Lanes));
  for (int k = 0; k < depth; ++k) {
    Lanes row;
    std::memcpy(&row, &b(k, 0), sizeof(Lanes));
#pragma GCC unroll 8
    for (int i = 0; i < Height; ++i) totals[i] += a(k, i) * row;
  }
#pragma GCC unroll 8
  for (int i = 0; i < Height; ++i) std::memcpy(&sum(i, 0), &totals[i], sizeof(Lanes));
}

/// Takes columns `Width` at a time, and what is left in narrower blocks.
template <int Width>
void add_columns(Rows<double> sum, Rows<const double> a, Rows<const double> b, int rows,
                 int columns, int depth) {
  int j = 0;
  for (; j + Width <= columns; j += Width) {
    int i = 0;
    for (; i + 8 <= rows; i += 8)
      add_block<8, Width>(sum.from(i, j), a.from(0, i), b.from(0, j), depth);
    for (; i < rows; ++i) add_block<1, Width>(sum.from(i, j), a.from(0, i), b.from(0, j), depth);
  }
  if constexpr (Width > 1) {
    if (j < columns)
      add_columns<Width / 2>(sum.from(0, j), a, b.from(0, j), rows, columns - j, depth);
  }
}

/// A team of one thread, whose vector registers take columns.
struct Alone {
  const trace::TileCode<double>&step, &cost;
  int kept;
  InstructionSet instructions;

  static void sync() {}
  static void prefetch(const double* /*first*/, int /*count*/) {}
  static void each(int count, auto visit) {
    for (int i = 0; i < count; ++i) visit(i);
  }
  static void each_row(int count, auto visit) { each(count, visit); }
  static void each_column(int first, int end, auto visit) {
#pragma omp simd simdlen(4)
    for (int j = first; j < end; ++j) visit(j);
  }
  static void each_trial(int count, auto visit) {
    for (int i = 0; i < count; ++i) {
#pragma omp simd
      for (int trial = 0; trial < trials; ++trial) visit(i, trial);
    }
  }

  [[gnu::noinline]] void add_product(Rows<double> sum, Rows<const double> a, Rows<const double> b,
                                     int rows, int columns, int depth) const {
    if (instructions == InstructionSet::avx512)
      return with_avx512([&] { add_columns<8>(sum, a, b, rows, columns, depth); });
    run_with(instructions, [&] { add_columns<4>(sum, a, b, rows, columns, depth); });
  }

  [[gnu::noinline]] void advance(const double* inputs, double* results) const {
    step.run(inputs, results, trials);
  }

  [[gnu::noinline]] const double* weigh(const double* tried, int knots, double* totals) const {
    constexpr int count = 2 * trials;
    std::fill_n(totals, count, 0);
    for (const double* knot = tried; knots-- > 0; knot += std::ptrdiff_t{trials} * kept) {
      cost.run(knot, totals + count, trials);
      for (int i = 0; i < count; ++i) totals[i] += totals[count + i];
    }
    return totals;
  }
};

class CpuPasses final : public Passes {
 public:
  CpuPasses(const Task& task, const KernelConfig& config)
      : sizes_(sizes_of(task.tree)),
        instructions_(config.instructions.value_or(cpu_info().instructions)),
        step_(trace_advance(task), instructions_, trials),
        cost_(trace_cost(task), instructions_, trials),
        workers_(config.most_threads()) {
    step_.refresh_uniforms(1);
    cost_.refresh_uniforms(1);
  }

  void queue(const Batch& batch, size_t guesses, const Stream& /*stream*/) override {
    workers_.split(guesses, 1, [&](size_t first, size_t end) {
      thread_local Buffer buffer;
      const size_t rows = sizes_.inputs + sizes_.results;
      buffer.reserve(sizeof(double) * (rows * trials + sizes_.sweep_room) +
                     std::max(step_.spill_bytes(), cost_.spill_bytes()));
      auto* room = reinterpret_cast<double*>(buffer.data());
      const Rows<double> inputs{room, trials};
      const Alone alone{step_, cost_, sizes_.kept, instructions_};
      for (int guess = first; guess < static_cast<int>(end); ++guess) {
        run_with(instructions_, [&] {
          Sweep(alone, sizes_, batch, guess, room).run();
          search(alone, sizes_, batch, guess, inputs, inputs.from(sizes_.inputs, 0));
        });
      }
    });
  }

 private:
  Sizes sizes_;
  InstructionSet instructions_;
  trace::TileCode<double> step_, cost_;
  CpuWorkers workers_;
};

}  // namespace

std::unique_ptr<Passes> make_cpu_passes(const Task& task, const KernelConfig& config) {
  return std::make_unique<CpuPasses>(task, config);
}

}  // namespace kinescope::control
