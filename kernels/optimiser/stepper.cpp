#include "kernels/optimiser/stepper.hpp"

#include <cmath>
#include <cstring>

#include "kernels/runtime/cpu_workers.hpp"
#include "kernels/runtime/formatted.hpp"
#include "kernels/runtime/gpu_kernel.hpp"
#include "kernels/runtime/vector_loops.hpp"

namespace kinescope::optimiser {
namespace {

#include "kernels/optimiser/step.cuh"

// clang-format off
constexpr std::string_view step_text =
#include "kernels/optimiser/records.cuh.inc"
#include "kernels/optimiser/step.cuh.inc"
#include "kernels/optimiser/block.cuh.inc"
    ;
// clang-format on

constexpr int block_threads = 256;

template <class Number, int Count>
struct Register {
  using Type [[gnu::vector_size(Count * sizeof(Number))]] = Number;
};

/// A team of one thread, whose vector registers have `Count` lanes.
template <int Count>
struct Alone {
  using Lanes = Register<float, Count>::Type;
  using Bits = Register<int, Count>::Type;

  /// A comparison would be compiled for the oldest instruction set, lane by lane.
  static Lanes positive_part(const Lanes& x) {
    const auto bits = __builtin_bit_cast(Bits, x);
    return __builtin_bit_cast(Lanes, bits & ~(bits >> 31));
  }

  static void each(int rows, int columns, auto visit) {
    for (int row = 0; row < rows; ++row) {
      for (int column = 0; column < columns; ++column) visit(row, column);
    }
  }

  static float sum(int rows, int columns, auto term) {
    Lanes totals{};
    each(rows, columns, [&](int row, int column) { totals += term(row, column); });
    return total_of(totals);
  }

  static float total_of(const Lanes& lanes) {
    if constexpr (Count == 2) {
      return lanes[0] + lanes[1];
    } else {
      typename Alone<Count / 2>::Lanes halves[2];
      std::memcpy(halves, &lanes, sizeof(lanes));
      return Alone<Count / 2>::total_of(halves[0] + halves[1]);
    }
  }
};

template <int Count>
void take_step(const Batch& batch, int guess, bool is_first) {
  const Step<Alone<Count>> step(batch, guess);
  is_first ? step.begin() : step.advance();
}

class CpuStepper final : public Stepper {
 public:
  explicit CpuStepper(const KernelConfig& config)
      : instructions_(config.instructions.value_or(cpu_info().instructions)),
        workers_(config.most_threads()) {}

  void queue_step(const Batch& batch, bool is_first, const Stream& /*stream*/) override {
    workers_.split(batch.guess_count, 8, [&](int first, int end) {
      for (int guess = first; guess < end; ++guess) {
        if (instructions_ == InstructionSet::avx512) {
          with_avx512([&] { take_step<widest_lanes>(batch, guess, is_first); });
        } else if (instructions_ == InstructionSet::avx2) {
          with_avx2([&] { take_step<8>(batch, guess, is_first); });
        } else {
          take_step<4>(batch, guess, is_first);
        }
      }
    });
  }

 private:
  InstructionSet instructions_;
  CpuWorkers workers_;
};

KernelConfig plain(const std::filesystem::path& cache_folder = {}) {
  return {.device = Device::cuda, .tuning = Tuning{}, .cache_folder = cache_folder};
}

/// Its arrays are a Batch's, and no ports.
class GpuStepper final : public Stepper, GpuKernel {
 public:
  explicit GpuStepper(const KernelConfig& config)
      : GpuKernel({"optimiser-step"}, plain(config.cache_folder), stepper_source(),
                  sizeof(Extras)) {
    occupancy(1);  // It loads the code.
  }

  void queue_step(const Batch& batch, bool is_first, const Stream& stream) override {
    extras_ = {batch, is_first};
    launch({.count = static_cast<size_t>(batch.guess_count)}, stream);
  }

 private:
  LaunchShape shape_for(const Arguments& arguments) const override {
    return {arguments.count, block_threads};
  }
  void write_extras(const Arguments& /*arguments*/, std::byte* place) override {
    std::memcpy(place, &extras_, sizeof(Extras));
  }

  struct Extras {
    Batch batch;
    int begins;
  } extras_{};
};

}  // namespace

CompileRequest stepper_source() {
  CompileRequest request =
      gpu_source(plain(), formatted("constexpr int threads = {};\n{}", block_threads, step_text));
  request.is_relaxed = true;
  return request;
}

std::unique_ptr<Stepper> make_stepper(const KernelConfig& config) {
  if (config.device == Device::cuda) return std::make_unique<GpuStepper>(config);
  return std::make_unique<CpuStepper>(config);
}

}  // namespace kinescope::optimiser
