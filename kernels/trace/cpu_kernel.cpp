#include "kernels/trace/cpu_kernel.hpp"

#include <oneapi/tbb/parallel_for.h>
#include <oneapi/tbb/task_arena.h>

#include <optional>

#include "kernels/runtime/buffer.hpp"
#include "kernels/runtime/cpu_workers.hpp"
#include "kernels/runtime/error.hpp"
#include "kernels/runtime/transpose.hpp"
#include "kernels/trace/machine_code.hpp"
#include "kernels/trace/traced_kernel.hpp"
#include "kernels/vector/on_cpu.hpp"

namespace kinescope::trace {
namespace {

/// Works on a tile of items at a time: gathers it into rows that stay in cache, one for each input
/// number, computes a row for each result, and scatters those.
template <class Given, class Stored>
class CpuKernel final : public Kernel {
  using Real = Arithmetic<Given>;

 public:
  CpuKernel(Program program, const KernelConfig& config)
      : Kernel(signature_of(program), config),
        program_(std::move(program)),
        tile_(tuning().tile),
        has_series_(signature().has_series()),
        uniforms_(program_->prologue.results.size()),
        workers_(tuning().threads) {
    std::vector<size_t> first_rows;
    for (const Port& port : program_->inputs)
      first_rows.push_back(std::exchange(input_rows_, input_rows_ + port.width()));
    for (size_t i = 0, row = 0; i < program_->outputs.size();
         row += program_->outputs[i++].width()) {
      if (const auto input = program_->carried_to(i)) {
        carries_.push_back(
            {row * tile_, first_rows[*input] * tile_, program_->outputs[i].width() * tile_});
      }
    }
    if (program_->iteration) input_rows_ += program_->iteration->state_size;
    const InstructionSet instructions = config.instructions.value_or(cpu_info().instructions);
    if (instructions > cpu_info().instructions) {
      throw Error("This CPU does not have {}.", to_string(instructions));
    }
    if (instructions != InstructionSet::interpreted) {
      code_.emplace(*program_, instructions, tile_ * sizeof(Real));
    }
  }

  void set_parameters(std::span<const double> parameters) override {
    program_.set_parameters(parameters);
  }

 private:
  /// Numbers of a tile that go from the results back to the inputs.
  struct Carry {
    size_t from;
    size_t to;
    size_t count;
  };

  void queue(const Arguments& arguments, const Stream& /*stream*/) override {
    program_.refresh_uniforms(arguments.samples, reinterpret_cast<std::byte*>(uniforms_.data()));
    workers_.split((arguments.count + tile_ - 1) / tile_, tiles_a_task(arguments.samples),
                   [&](size_t first, size_t end) { run_tiles(arguments, first, end); });
  }

  size_t result_rows() const { return program_->body.results.size(); }

  size_t steps_of(const Arguments& arguments) const {
    return program_->repeats ? arguments.samples : 1;
  }

  /// Enough work to be worth waking a thread for: about 20 microseconds.
  size_t tiles_a_task(size_t samples) const {
    const size_t cycles_an_item =
        signature().operations_an_item(samples) / 16 + input_rows_ + result_rows();
    return 1 + 80'000 / (cycles_an_item * tile_);
  }

  void run_tiles(const Arguments& arguments, size_t first_tile, size_t end_tile) const {
    const size_t row_bytes = tile_ * sizeof(Real);
    thread_local Buffer scratch;
    scratch.reserve((input_rows_ + result_rows()) * row_bytes + (code_ ? code_->spill_bytes() : 0));
    Real* inputs = reinterpret_cast<Real*>(scratch.data());
    Real* results = inputs + input_rows_ * tile_;
    // Lanes past the last item are computed too, and stale bits there could be slow denormals.
    std::fill(inputs, results, Real{1});
    if (program_->iteration) {
      return iterate(arguments, first_tile * tile_, std::min(end_tile * tile_, arguments.count),
                     inputs, results);
    }

    for (size_t tile = first_tile; tile < end_tile; ++tile) {
      const size_t first = tile * tile_;
      const size_t count = std::min(tile_, arguments.count - first);
      gather(arguments, first, count, inputs);
      for (size_t step = 0; step < steps_of(arguments); ++step) {
        if (program_->repeats) std::fill_n(inputs + sample_slot * tile_, tile_, step);
        compute(inputs, results, count);
        for (const auto& [from, to, numbers] : carries_)
          std::copy_n(results + from, numbers, inputs + to);
      }
      scatter(arguments, first, count, results);
    }
  }

  /// A lane takes the next item as soon as its own is done, so that none waits for the slowest.
  void iterate(const Arguments& arguments, size_t next, size_t end, Real* inputs,
               Real* results) const {
    const size_t state_size = program_->iteration->state_size;
    Real* state = inputs + (input_rows_ - state_size) * tile_;
    const Real* going_on = results + (result_rows() - 1) * tile_;
    std::vector<size_t> items(std::min(tile_, end - next));
    const auto begin_item = [&](size_t lane) {
      items[lane] = next++;
      gather(arguments, items[lane], 1, inputs + lane);
      for (size_t k = 0; k < state_size; ++k) state[k * tile_ + lane] = 0;
    };
    for (size_t lane = 0; lane < items.size(); ++lane) begin_item(lane);

    while (!items.empty()) {
      compute(inputs, results, items.size());
      std::copy(going_on - state_size * tile_, going_on, state);
      for (size_t lane = items.size(); lane-- > 0;) {
        if (!(going_on[lane] < 0)) continue;
        scatter(arguments, items[lane], 1, results + lane);
        if (next < end) {
          begin_item(lane);
          continue;
        }
        items[lane] = items.back();
        items.pop_back();
        for (size_t k = 0; k < input_rows_; ++k)
          inputs[k * tile_ + lane] = inputs[k * tile_ + items.size()];
      }
    }
  }

  static Real* spare(size_t count) {
    thread_local Buffer buffer;
    buffer.reserve(count * sizeof(Real));
    return reinterpret_cast<Real*>(buffer.data());
  }

  /// One at a time, f16 converts ten times slower.
  static const Real* widened(const Given* values, size_t count) {
    if constexpr (std::is_same_v<Given, Real>) {
      return values;
    } else {
      Real* wide = spare(count);
      vector::cast({values, Precision::f16}, {wide, Precision::f32}, count);
      return wide;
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
      const Port& port = program_->inputs[i];
      const auto* array = static_cast<const Given*>(arguments.inputs[i]);
      const size_t width = port.width();
      if (port.rows == Rows::each_series) {
        gather_series(arguments, array, width, first, count, rows);
      } else if (config().layout == Layout::batch_first) {
        transpose(widened(array + first * width, count * width), width, rows, tile_, count, width);
      } else {
        for (size_t k = 0; k < width; ++k) {
          std::copy_n(array + k * arguments.count + first, count, rows + k * tile_);
        }
      }
      rows += width * tile_;
    }
  }

  void gather_series(const Arguments& arguments, const Given* array, size_t width, size_t first,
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
    const Listing& body = program_->body;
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
      const size_t width = program_->outputs[i].width();
      if (config().layout == Layout::batch_first && std::is_same_v<Stored, Half>) {
        Real* wide = spare(count * width);
        transpose(rows, tile_, wide, width, width, count);
        vector::cast({wide, program_->precision}, {array + first * width, Precision::f16},
                     count * width);
      } else if (config().layout == Layout::batch_first) {
        transpose(rows, tile_, array + first * width, width, width, count);
      } else {
        for (size_t k = 0; k < width; ++k) {
          std::transform(rows + k * tile_, rows + k * tile_ + count,
                         array + k * arguments.count + first,
                         [](Real value) { return static_cast<Stored>(value); });
        }
      }
      rows += width * tile_;
    }
  }

  LiveProgram program_;
  size_t tile_;
  bool has_series_;
  size_t input_rows_ = sample_slot + 1;
  std::vector<Carry> carries_;
  std::vector<Real> uniforms_;
  std::optional<MachineCode> code_;
  CpuWorkers workers_;
};

}  // namespace

std::unique_ptr<Kernel> make_cpu_kernel(Program program, const KernelConfig& config) {
  return with_real_type(config.precision, [&]<class Given>(Given) {
    return with_real_type(
        config.output_precision(), [&]<class Stored>(Stored) -> std::unique_ptr<Kernel> {
          return std::make_unique<CpuKernel<Given, Stored>>(std::move(program), config);
        });
  });
}

}  // namespace kinescope::trace
