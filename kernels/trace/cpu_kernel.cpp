#include "kernels/trace/cpu_kernel.hpp"

#include <oneapi/tbb/parallel_for.h>
#include <oneapi/tbb/task_arena.h>

#include <optional>

#include "kernels/runtime/error.hpp"
#include "kernels/runtime/transpose.hpp"
#include "kernels/trace/machine_code.hpp"
#include "kernels/trace/traced_kernel.hpp"

namespace kinescope::trace {
namespace {

/// Works on a tile of items at a time: gathers it into rows that stay in cache, one for each input
/// number, computes a row for each result, and scatters those.
template <class Real, class Stored>
class CpuKernel final : public TracedKernel {
 public:
  CpuKernel(Program lowered, const KernelConfig& config)
      : TracedKernel(std::move(lowered), config),
        tile_(config.tile),
        has_series_(signature().has_series()),
        uniforms_(program().prologue.results.size()),
        arena_(config.threads > 0 ? std::min(config.threads, cpu_info().threads)
                                  : cpu_info().threads) {
    for (const Port& port : program().inputs) input_rows_ += port.width();
    const InstructionSet instructions = config.instructions.value_or(cpu_info().instructions);
    if (instructions > cpu_info().instructions) {
      throw Error("This CPU does not have {}.", to_string(instructions));
    }
    if (instructions != InstructionSet::interpreted) {
      code_.emplace(program(), instructions, tile_ * sizeof(Real));
    }
  }

  void launch(const Arguments& arguments, const Stream& /*stream*/) override { run(arguments); }

  void run(const Arguments& arguments) override {
    refresh_uniforms(arguments.samples, reinterpret_cast<std::byte*>(uniforms_.data()));
    const auto work = [&](const tbb::blocked_range<size_t>& tiles) { run_tiles(arguments, tiles); };
    const tbb::blocked_range<size_t> all(0, (arguments.count + tile_ - 1) / tile_, tiles_a_task());
    if (all.is_divisible() && config().threads != 1) {
      arena_.execute([&] { tbb::parallel_for(all, work); });
    } else {
      work(all);
    }
  }

 private:
  size_t result_rows() const { return program().body.results.size(); }

  /// Enough work to be worth waking a thread for: about 20 microseconds.
  size_t tiles_a_task() const {
    const size_t cycles_an_item = signature().operations / 16 + input_rows_ + result_rows();
    return 1 + 80'000 / (cycles_an_item * tile_);
  }

  void run_tiles(const Arguments& arguments, const tbb::blocked_range<size_t>& tiles) const {
    const size_t row_bytes = tile_ * sizeof(Real);
    thread_local Buffer scratch;
    scratch.reserve((input_rows_ + result_rows()) * row_bytes + (code_ ? code_->spill_bytes() : 0));
    Real* inputs = reinterpret_cast<Real*>(scratch.data());
    Real* results = inputs + input_rows_ * tile_;
    // Lanes past the last item are computed too, and stale bits there could be slow denormals.
    std::fill(inputs, results, Real{1});

    for (size_t tile = tiles.begin(); tile < tiles.end(); ++tile) {
      const size_t first = tile * tile_;
      const size_t count = std::min(tile_, arguments.count - first);
      gather(arguments, first, count, inputs);
      compute(inputs, results, count);
      scatter(arguments, first, count, results);
    }
  }

  void gather(const Arguments& arguments, size_t first, size_t count, Real* rows) const {
    for (size_t lane = 0, sample = has_series_ ? first % arguments.samples : 0;
         has_series_ && lane < count; ++lane) {
      rows[sample_slot * tile_ + lane] = static_cast<Real>(static_cast<std::int64_t>(sample));
      if (++sample == arguments.samples) sample = 0;
    }
    rows += (sample_slot + 1) * tile_;

    for (size_t i = 0; i < arguments.inputs.size(); ++i) {
      const Port& port = program().inputs[i];
      const auto* array = static_cast<const Real*>(arguments.inputs[i]);
      const size_t width = port.width();
      if (port.per_series) {
        gather_series(arguments, array, width, first, count, rows);
      } else if (config().layout == Layout::batch_first) {
        transpose(array + first * width, width, rows, tile_, count, width);
      } else {
        for (size_t k = 0; k < width; ++k) {
          std::copy_n(array + k * arguments.count + first, count, rows + k * tile_);
        }
      }
      rows += width * tile_;
    }
  }

  void gather_series(const Arguments& arguments, const Real* array, size_t width, size_t first,
                     size_t count, Real* rows) const {
    const size_t series_count = arguments.count / arguments.samples;
    for (size_t lane = 0, series = first / arguments.samples; lane < count; ++series) {
      const size_t end = std::min(count, (series + 1) * arguments.samples - first);
      for (size_t k = 0; k < width; ++k) {
        const size_t index =
            config().layout == Layout::batch_first ? series * width + k : k * series_count + series;
        std::fill(rows + k * tile_ + lane, rows + k * tile_ + end, array[index]);
      }
      lane = end;
    }
  }

  void compute(const Real* inputs, Real* results, size_t count) const {
    if (!code_) return interpret_tile(inputs, results, count);
    auto* spill = reinterpret_cast<std::byte*>(results + result_rows() * tile_);
    for (size_t lane = 0; lane < count; lane += code_->vector_bytes() / sizeof(Real)) {
      (*code_)(reinterpret_cast<const std::byte*>(uniforms_.data()),
               reinterpret_cast<const std::byte*>(inputs + lane),
               reinterpret_cast<std::byte*>(results + lane), spill);
    }
  }

  void interpret_tile(const Real* inputs, Real* results, size_t count) const {
    const Listing& body = program().body;
    std::vector<Real> values;
    for (size_t lane = 0; lane < count; ++lane) {
      interpret(body, values, [&](const Node& leaf) {
        return leaf.op == Op::input ? inputs[leaf.slot * tile_ + lane] : uniforms_[leaf.slot];
      });
      for (size_t k = 0; k < result_rows(); ++k)
        results[k * tile_ + lane] = values[body.results[k]];
    }
  }

  void scatter(const Arguments& arguments, size_t first, size_t count, const Real* rows) const {
    for (size_t i = 0; i < arguments.outputs.size(); ++i) {
      auto* array = static_cast<Stored*>(arguments.outputs[i]);
      const size_t width = program().outputs[i].width();
      if (config().layout == Layout::batch_first) {
        transpose(rows, tile_, array + first * width, width, width, count);
      } else {
        for (size_t k = 0; k < width; ++k) {
          std::copy_n(rows + k * tile_, count, array + k * arguments.count + first);
        }
      }
      rows += width * tile_;
    }
  }

  size_t tile_;
  bool has_series_;
  size_t input_rows_ = sample_slot + 1;
  std::vector<Real> uniforms_;
  std::optional<MachineCode> code_;
  tbb::task_arena arena_;
};

}  // namespace

std::unique_ptr<Kernel> make_cpu_kernel(Program program, const KernelConfig& config) {
  if (config.tile <= 0 || config.tile % 16 != 0) {
    throw Error("A tile of {} items is not possible: use a multiple of 16.", config.tile);
  }
  if (config.precision == Precision::f32) {
    return std::make_unique<CpuKernel<float, float>>(std::move(program), config);
  }
  if (config.f32_outputs) {
    return std::make_unique<CpuKernel<double, float>>(std::move(program), config);
  }
  return std::make_unique<CpuKernel<double, double>>(std::move(program), config);
}

}  // namespace kinescope::trace
