#include "kernels/dynamics/model.hpp"
#include "kernels/lanes/back_ends.hpp"
#include "kernels/lanes/tile.hpp"
#include "kernels/runtime/cpu_workers.hpp"
#include "kernels/runtime/tiles.hpp"
#include "kernels/trace/tile_code.hpp"

namespace kinescope::lanes {
namespace {

template <class Given, class Stored>
class CpuKernel final : public Kernel {
  using Real = Arithmetic<Given>;
  using Code = trace::TileCode<Real>;

 public:
  CpuKernel(Plan plan, const Subject& subject, const KernelConfig& config)
      : Kernel(std::move(plan.signature), config),
        recipe_(std::move(plan.recipe)),
        code_(std::move(plan.placing), config.instructions, tile_items),
        tiles_(*this, tile_items),
        workers_(tuning().threads) {
    follow(subject);
  }

  void set_parameters(std::span<const double> parameters) override {
    code_.set_parameters(parameters);
  }

  void follow(const Subject& subject) override {
    set_parameters(dynamics::live_parameters(subject.tree));
    record_ = recipe_.record(subject, arithmetic_of(config().precision), store_);
    store_.drop_earlier();
  }

 private:
  void queue(const Arguments& arguments, const Stream& /*stream*/) override {
    code_.refresh_uniforms(1);
    workers_.split((arguments.count + tile_items - 1) / tile_items,
                   1 + 40'000 / signature().operations,
                   [&](size_t first, size_t end) { run_tiles(arguments, first, end); });
  }

  void run_tiles(const Arguments& arguments, size_t first_tile, size_t end_tile) const {
    const size_t inputs = (1 + width_of(signature().inputs)) * tile_items;
    const size_t outputs = width_of(signature().outputs) * tile_items;
    // One more row, as each vector of a tile spills after its own results.
    const size_t placed = ((*code_).body.results.size() + 1) * tile_items;
    thread_local Buffer scratch;
    scratch.reserve((inputs + outputs + placed) * sizeof(Real) + code_.spill_bytes());
    Real* rows = reinterpret_cast<Real*>(scratch.data());
    std::fill_n(rows, inputs + outputs + placed, Real{1});
    Tile<Real> tile{record_.data(), rows,  rows + inputs + outputs, rows + inputs, 0,
                    Code::run_at,   &code_};
    const auto run_tile = std::array<void (*)(Query, const Tile<Real>&), 3>{
        run_sse2, run_avx2,
        run_avx512}[static_cast<size_t>(config().instructions.value_or(cpu_info().instructions))];

    for (size_t first = first_tile * tile_items; first < end_tile * tile_items;
         first += tile_items) {
      tile.count = std::min<size_t>(tile_items, arguments.count - first);
      tiles_.gather(arguments, first, tile.count, tile.inputs);
      run_tile(recipe_.query, tile);
      tiles_.scatter(arguments, first, tile.count, tile.outputs);
    }
  }

  Recipe recipe_;
  Code code_;
  Tiles<Given, Stored> tiles_;
  CpuWorkers workers_;
  TableStore store_{Device::cpu};
  std::vector<std::byte> record_;
};

}  // namespace

std::unique_ptr<Kernel> make_cpu_kernel(Plan plan, const Subject& subject,
                                        const KernelConfig& config) {
  return with_real_type(config.precision, [&]<class Given>(Given) {
    return with_real_type(
        config.output_precision(), [&]<class Stored>(Stored) -> std::unique_ptr<Kernel> {
          return std::make_unique<CpuKernel<Given, Stored>>(std::move(plan), subject, config);
        });
  });
}

}  // namespace kinescope::lanes
