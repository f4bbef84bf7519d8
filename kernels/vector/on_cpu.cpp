#include "kernels/vector/on_cpu.hpp"

#include <limits>
#include <mutex>

#include "kernels/runtime/buffer.hpp"
#include "kernels/runtime/cpu_workers.hpp"
#include "kernels/runtime/transpose.hpp"
#include "kernels/runtime/vector_loops.hpp"

// glibc's libmvec has vector forms of these, which its headers offer only under -ffast-math.
// NOLINTBEGIN(readability-redundant-declaration)
extern "C" {
#pragma omp declare simd notinbranch
float powf(float, float) noexcept;
#pragma omp declare simd notinbranch
double pow(double, double) noexcept;
}
// NOLINTEND(readability-redundant-declaration)

namespace kinescope::vector {
namespace {

constexpr int usual_tile = 1 << 16;

/// Calls `visit` with an integral_constant for the operation.
template <int First = 0, class Visit>
void with_operation(Operation operation, const Visit& visit) {
  constexpr auto candidate = static_cast<Operation>(First);
  if (operation == candidate) return visit(std::integral_constant<Operation, candidate>());
  if constexpr (candidate != Operation::multiply_add) with_operation<First + 1>(operation, visit);
}

/// Vector loops, spread over cores in tiles of numbers.
class Loops {
 public:
  Loops(int threads, size_t tile, InstructionSet instructions)
      : workers_(threads), tile_(tile), instructions_(instructions) {}

  static const Loops& usual() {
    static const Loops loops(0, usual_tile, cpu_info().instructions);
    return loops;
  }

  /// An input that is absent is `number` in every place.
  template <Operation Op, class Given>
  void map(std::span<const void* const> inputs, double number, Given* output, size_t count) const {
    using Real = Arithmetic<Given>;
    const auto* x = static_cast<const Given*>(inputs[0]);
    const auto* y = static_cast<const Given*>(inputs[1 % inputs.size()]);
    const auto* z = static_cast<const Given*>(inputs.back());
    const auto run = [&](auto second) {
      split(count, 1, [=](size_t first, size_t end) {
#pragma omp simd
        for (size_t i = first; i < end; ++i) {
          output[i] = static_cast<Given>(apply<Op, Real>(x[i], second(i), z[i]));
        }
      });
    };
    if (inputs.size() == 1)
      return run([scalar = static_cast<Real>(number)](size_t) { return scalar; });
    run([y](size_t i) { return y[i]; });
  }

  void copy_rows(const Recipe& recipe, Numbers<const void> from, Numbers<void> to,
                 size_t rows) const {
    with_stored_type(from.precision, [&]<class Given>(Given) {
      with_stored_type(to.precision, [&]<class Stored>(Stored) {
        copy_rows(recipe, static_cast<const Given*>(from.data), static_cast<Stored*>(to.data),
                  rows);
      });
    });
  }

  /// It splits the output's numbers, not its rows, as there may be one long row.
  template <class Given>
  void difference(const Given* x, Given* output, size_t rows, size_t width) const {
    split(rows * width, 1, [=](size_t first, size_t end) {
      for (size_t row = first / width; first < end; ++row) {
        const size_t row_end = std::min((row + 1) * width, end);
#pragma omp simd
        for (size_t i = first; i < row_end; ++i) {
          output[i] = static_cast<Given>(
              apply<Operation::difference, Arithmetic<Given>>(x[i + row], x[i + row + 1], 0));
        }
        first = row_end;
      }
    });
  }

  template <Operation Op, class Given>
  Given reduce(const Given* values, size_t count) const {
    using Real = Arithmetic<Given>;
    if (count == 0)
      return static_cast<Given>((Op == Operation::min ? 1 : -1) *
                                std::numeric_limits<Real>::infinity());
    constexpr Real worst = std::numeric_limits<Real>::quiet_NaN();
    constexpr size_t lanes = 64;
    Real best = worst;
    std::mutex mutex;
    split(count, 1, [&](size_t first, size_t end) {
      std::array<Real, lanes> bests;
      bests.fill(worst);
      const auto take = [&](size_t from, size_t how_many) {
#pragma omp simd
        for (size_t k = 0; k < how_many; ++k)
          bests[k] = apply<Op, Real>(values[from + k], bests[k], 0);
      };
      for (; first + lanes <= end; first += lanes) take(first, lanes);
      take(first, end - first);
      const std::scoped_lock lock(mutex);
      for (const Real candidate : bests) best = apply<Op, Real>(candidate, best, 0);
    });
    return static_cast<Given>(best);
  }

  void swap(const void* from, void* to, size_t rows, size_t columns, size_t bytes) const {
    // Blocks that stay in cache, and that are long where the matrix is thin.
    constexpr size_t block_bytes = 128 << 10;
    if (rows == 0 || columns == 0 || bytes == 0) return;
    const size_t cells = std::max<size_t>(block_bytes / bytes, 1);
    const size_t width =
        std::min(columns, std::max<size_t>(std::sqrt(cells / 2 + 1), cells / rows));
    const size_t height = std::min(rows, std::max<size_t>(cells / width, 1));
    const size_t across = (columns + width - 1) / width;
    split((rows + height - 1) / height * across, width * height, [=](size_t first, size_t end) {
      // Output rows a power of two apart would evict each other, so each is written in one go.
      thread_local Buffer tile;
      const bool is_direct = height == rows || bytes >= 64;
      tile.reserve(is_direct ? 0 : width * (height + 16) * bytes);
      char* turned = reinterpret_cast<char*>(tile.data());
      for (size_t block = first; block < end; ++block) {
        const size_t top = block / across * height;
        const size_t left = block % across * width;
        const size_t down = std::min(height, rows - top);
        const size_t along = std::min(width, columns - left);
        const char* source = static_cast<const char*>(from) + (top * columns + left) * bytes;
        char* target = static_cast<char*>(to) + (left * rows + top) * bytes;
        if (is_direct) {
          swap_block(source, columns, target, rows, down, along, bytes);
          continue;
        }
        swap_block(source, columns, turned, height + 16, down, along, bytes);
        for (size_t k = 0; k < along; ++k) {
          std::memcpy(target + k * rows * bytes, turned + k * (height + 16) * bytes, down * bytes);
        }
      }
    });
  }

 private:
  template <class Loop>
  void split(size_t count, size_t numbers_each, const Loop& loop) const {
    workers_.split(count, 1 + tile_ / numbers_each, [&](size_t first, size_t end) {
      run_with(instructions_, [&] { loop(first, end); });
    });
  }

  template <class Given, class Stored>
  void copy_rows(Recipe recipe, const Given* from, Stored* to, size_t rows) const {
    const auto copy = [](const Given* source, Stored* target, size_t count) {
#pragma omp simd
      for (size_t k = 0; k < count; ++k) target[k] = static_cast<Stored>(source[k]);
    };
    split(rows, recipe.to, [=](size_t first, size_t end) {
      if (recipe.from == recipe.kept && recipe.to == recipe.kept) {
        return copy(from + first * recipe.to, to + first * recipe.to, (end - first) * recipe.to);
      }
      for (size_t row = first; row < end; ++row) {
        Stored* target = to + row * recipe.to;
        copy(from + row * recipe.from, target, recipe.kept);
#pragma omp simd
        for (size_t k = recipe.kept; k < recipe.to; ++k) target[k] = 0;
      }
    });
  }

  static void swap_block(const char* from, size_t from_pitch, char* to, size_t to_pitch,
                         size_t rows, size_t columns, size_t bytes) {
    const auto as = [&]<class Cell>(Cell) {
      transpose(reinterpret_cast<const Cell*>(from), from_pitch, reinterpret_cast<Cell*>(to),
                to_pitch, rows, columns);
    };
    // A cell of several numbers is only sure to be aligned as one of them is.
    const bool is_aligned =
        (reinterpret_cast<std::uintptr_t>(from) | reinterpret_cast<std::uintptr_t>(to)) %
            std::max<size_t>(bytes, 1) ==
        0;
    if (is_aligned && bytes == 2) return as(std::uint16_t{});
    if (is_aligned && bytes == 4) return as(std::uint32_t{});
    if (is_aligned && bytes == 8) return as(std::uint64_t{});
    for (size_t column = 0; column < columns; ++column) {
      for (size_t row = 0; row < rows; ++row) {
        std::memcpy(to + (column * to_pitch + row) * bytes,
                    from + (row * from_pitch + column) * bytes, bytes);
      }
    }
  }

  CpuWorkers workers_;
  size_t tile_;
  InstructionSet instructions_;
};

class VectorKernel final : public Kernel {
 public:
  VectorKernel(const Signature& signature, const Recipe& recipe, const KernelConfig& config)
      : Kernel(signature, config),
        recipe_(recipe),
        loops_(tuning().threads, tuning().tile,
               std::min(config.instructions.value_or(InstructionSet::avx512),
                        cpu_info().instructions)) {}

 private:
  void queue(const Arguments& arguments, const Stream& /*stream*/) override {
    const void* input = arguments.inputs[0];
    void* output = arguments.outputs[0];
    const Precision precision = config().precision;
    if (recipe_.pattern == Pattern::swap) {
      return loops_.swap(input, output, arguments.count, recipe_.from,
                         recipe_.element * size_of(precision));
    }
    if (recipe_.operation == Operation::copy) {
      return loops_.copy_rows(recipe_, {input, precision}, {output, config().output_precision()},
                              arguments.count);
    }
    with_real_type(precision,
                   [&]<class Given>(Given) { compute(arguments, static_cast<Given*>(output)); });
  }

  template <class Given>
  void compute(const Arguments& arguments, Given* output) const {
    const auto* input = static_cast<const Given*>(arguments.inputs[0]);
    if (recipe_.pattern == Pattern::reduce) {
      *output = recipe_.operation == Operation::min
                    ? loops_.reduce<Operation::min>(input, arguments.count)
                    : loops_.reduce<Operation::max>(input, arguments.count);
      return;
    }
    if (recipe_.operation == Operation::difference)
      return loops_.difference(input, output, arguments.count, recipe_.to);
    with_operation(recipe_.operation, [&](auto operation) {
      loops_.map<operation.value>(arguments.inputs, recipe_.number, output, arguments.count);
    });
  }

  Recipe recipe_;
  Loops loops_;
};

}  // namespace

std::vector<Knob> cpu_knobs(const KernelConfig& config) {
  return {threads_knob(config.most_threads()),
          {"tile", &Tuning::tile, {1 << 12, 1 << 14, usual_tile, 1 << 18, 1 << 20}}};
}

Tuning default_cpu_tuning(const KernelConfig& config) {
  return {.threads = config.most_threads(), .tile = usual_tile};
}

std::unique_ptr<Kernel> make_cpu_kernel(const Signature& signature, const Recipe& recipe,
                                        const KernelConfig& config) {
  return std::make_unique<VectorKernel>(signature, recipe, config);
}

void cast(Numbers<const void> from, Numbers<void> to, size_t count) {
  Loops::usual().copy_rows({}, from, to, count);
}

void swap_axes(const void* from, void* to, size_t rows, size_t columns, size_t element_bytes) {
  Loops::usual().swap(from, to, rows, columns, element_bytes);
}

double reduce_min(std::span<const double> values) {
  return Loops::usual().reduce<Operation::min>(values.data(), values.size());
}

double reduce_max(std::span<const double> values) {
  return Loops::usual().reduce<Operation::max>(values.data(), values.size());
}

}  // namespace kinescope::vector
