#include "kernels/trace/cpu_kernel.hpp"

#include "kernels/runtime/cpu_workers.hpp"
#include "kernels/runtime/tiles.hpp"
#include "kernels/trace/tile_code.hpp"

namespace kinescope::trace {
namespace {

/// Takes the zeros of wide outputs out of the program's results.
std::vector<std::optional<Packing>> pack_outputs(Program& program, const KernelConfig& config) {
  if (config.layout != Layout::batch_first || program.repeats || program.iteration) return {};
  const InstructionSet instructions = config.instructions.value_or(cpu_info().instructions);
  // Without AVX-512, numbers are unpacked one by one.
  const bool is_quick = instructions == InstructionSet::avx512;
  const double least_zeros = is_quick ? 1.0 / 3 : 0.8;
  Listing& body = program.body;
  const auto is_zero = [&](int result) { return body.nodes[result] == Node{}; };
  std::vector<std::optional<Packing>> packings;
  std::vector<int> kept;
  for (std::span<const int> rest = body.results; const Port& port : program.outputs) {
    const auto results = std::exchange(rest, rest.subspan(port.width())).first(port.width());
    const bool is_wide = results.size() >= Packing::least_width;
    const bool is_sparse =
        is_wide && std::ranges::count_if(results, is_zero) >= least_zeros * results.size();
    std::vector<bool> is_kept;
    for (const int result : results) {
      is_kept.push_back(!is_sparse || !is_zero(result));
      if (is_kept.back()) kept.push_back(result);
    }
    std::optional<Packing>& packing = packings.emplace_back();
    if (is_sparse || (is_wide && is_quick)) packing.emplace(is_kept, instructions);
  }
  body.results = std::move(kept);
  return packings;
}

/// Works on a tile of items at a time: gathers it into rows that stay in cache, one for each input
/// number, computes a row for each result, and scatters those.
template <class Given, class Stored>
class CpuKernel final : public Kernel {
  using Real = Arithmetic<Given>;

 public:
  CpuKernel(Program program, const KernelConfig& config)
      : Kernel(signature_of(program), config),
        tile_(tuning().tile),
        tiles_(*this, tile_,
               Tiles<Given, Stored>::packs ? pack_outputs(program, config)
                                           : std::vector<std::optional<Packing>>()),
        code_(std::move(program), config.instructions, tile_),
        program_(*code_),
        workers_(tuning().threads) {
    std::vector<size_t> first_rows;
    first_rows.reserve(program_.inputs.size());
    for (const Port& port : program_.inputs)
      first_rows.push_back(std::exchange(input_rows_, input_rows_ + port.width()));
    for (size_t i = 0, row = 0; i < program_.outputs.size(); row += program_.outputs[i++].width()) {
      if (const auto input = program_.carried_to(i)) {
        carries_.push_back(
            {row * tile_, first_rows[*input] * tile_, program_.outputs[i].width() * tile_});
      }
    }
    if (program_.iteration) input_rows_ += program_.iteration->state_size;
  }

  void set_parameters(std::span<const double> parameters) override {
    code_.set_parameters(parameters);
  }

 private:
  /// Numbers of a tile that go from the results back to the inputs.
  struct Carry {
    size_t from;
    size_t to;
    size_t count;
  };

  void queue(const Arguments& arguments, const Stream& /*stream*/) override {
    code_.refresh_uniforms(arguments.samples);
    workers_.split((arguments.count + tile_ - 1) / tile_, tiles_a_task(arguments.samples),
                   [&](size_t first, size_t end) { run_tiles(arguments, first, end); });
  }

  size_t result_rows() const { return program_.body.results.size(); }

  size_t steps_of(const Arguments& arguments) const {
    return program_.repeats ? arguments.samples : 1;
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
    scratch.reserve((input_rows_ + result_rows()) * row_bytes + code_.spill_bytes());
    Real* inputs = reinterpret_cast<Real*>(scratch.data());
    Real* results = inputs + input_rows_ * tile_;
    // Lanes past the last item are computed too, and stale bits there could be slow denormals.
    std::fill(inputs, results, Real{1});
    if (program_.iteration) {
      return iterate(arguments, first_tile * tile_, std::min(end_tile * tile_, arguments.count),
                     inputs, results);
    }

    for (size_t tile = first_tile; tile < end_tile; ++tile) {
      const size_t first = tile * tile_;
      const size_t count = std::min(tile_, arguments.count - first);
      tiles_.gather(arguments, first, count, inputs);
      for (size_t step = 0; step < steps_of(arguments); ++step) {
        if (program_.repeats) std::fill_n(inputs + sample_slot * tile_, tile_, step);
        code_.run(inputs, results, count);
        for (const auto& [from, to, numbers] : carries_)
          std::copy_n(results + from, numbers, inputs + to);
      }
      tiles_.scatter(arguments, first, count, results);
    }
  }

  /// A lane takes the next item as soon as its own is done, so that none waits for the slowest.
  void iterate(const Arguments& arguments, size_t next, size_t end, Real* inputs,
               Real* results) const {
    const size_t state_size = program_.iteration->state_size;
    Real* state = inputs + (input_rows_ - state_size) * tile_;
    const Real* going_on = results + (result_rows() - 1) * tile_;
    thread_local std::vector<size_t> items;
    items.resize(std::min(tile_, end - next));
    const auto begin_item = [&](size_t lane) {
      items[lane] = next++;
      tiles_.gather(arguments, items[lane], 1, inputs + lane);
      for (size_t k = 0; k < state_size; ++k) state[k * tile_ + lane] = 0;
    };
    for (size_t lane = 0; lane < items.size(); ++lane) begin_item(lane);

    while (!items.empty()) {
      code_.run(inputs, results, items.size());
      std::copy(going_on - state_size * tile_, going_on, state);
      for (size_t lane = items.size(); lane-- > 0;) {
        if (!(going_on[lane] < 0)) continue;
        tiles_.scatter(arguments, items[lane], 1, results + lane);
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

  size_t tile_;
  Tiles<Given, Stored> tiles_;
  TileCode<Real> code_;
  const Program& program_;
  size_t input_rows_ = sample_slot + 1;
  std::vector<Carry> carries_;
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
