#include "kernels/runtime/cpu_workers.hpp"
#include "kernels/runtime/tiles.hpp"
#include "kernels/runtime/vector_loops.hpp"
#include "kernels/trace/cpu_kernel.hpp"
#include "kernels/trace/sheet_kernel.hpp"
#include "kernels/trace/tile_code.hpp"
#include "kernels/trace/written_out.hpp"

namespace kinescope::trace {
namespace {

/// A vector register holds one part of several items. A run of lanes is then turned into rows.
template <class Given, class Stored>
class CpuSheet final : public Kernel {
  using Real = Arithmetic<Given>;
  using Pick = SheetProgram::Pick;
  static constexpr size_t tile = 64 / sizeof(Real);

 public:
  CpuSheet(SheetProgram sheet, const KernelConfig& config)
      : Kernel(signature_of(sheet), config),
        sheet_(std::move(sheet)),
        head_(sheet_.head, config.instructions, tile),
        tail_(sheet_.tail, config.instructions, tile),
        tiles_(*this, tile),
        workers_(tuning().threads) {
    for (const Port& port : signature().inputs) input_rows_ += port.width();
    for (const Port& port : signature().outputs) widths_.push_back(port.width());
    for (size_t lane = 0; lane < sheet_.lanes(); ++lane) is_blank_.push_back(sheet_.is_blank(lane));
    find_runs();
  }

  void set_parameters(std::span<const double> parameters) override {
    head_.set_parameters(parameters);
  }

 private:
  /// Lanes whose places follow each other, and whose results fit the last cache.
  void find_runs() {
    const size_t most = std::max((4 << 20) / (sheet_.stores.size() * 64), 2 * tile);
    for (size_t first = 0, end = 1; end <= sheet_.lanes(); ++end) {
      if (end < sheet_.lanes() && sheet_.places[end] == sheet_.places[end - 1] + 1) continue;
      const size_t count = (end - first + most - 1) / most;
      for (size_t k = 1; k <= count; ++k) runs_.push_back(first + (end - first) * k / count);
      longest_run_ = std::max(longest_run_, (end - first + count - 1) / count);
      first = end;
    }
  }

  void queue(const Arguments& arguments, const Stream& /*stream*/) override {
    head_.refresh_uniforms(1);
    const size_t runs = runs_.size() - 1;
    const size_t grain = 1 + 80'000 / (longest_run_ * sheet_.tail.body.nodes.size());
    workers_.split((arguments.count + tile - 1) / tile * runs, grain,
                   [&](size_t first, size_t end) { fill(arguments, first, end); });
  }

  /// Counts in runs, tile after tile.
  void fill(const Arguments& arguments, size_t first_turn, size_t end_turn) const {
    const size_t runs = runs_.size() - 1;
    const size_t term_rows = sheet_.term_count() + sheet_.picks.size();
    const size_t rows = input_rows_ + term_rows + (longest_run_ + 1) * sheet_.stores.size();
    thread_local Buffer scratch;
    scratch.reserve(rows * 64 + std::max(head_.spill_bytes(), tail_.spill_bytes()));
    Real* inputs = reinterpret_cast<Real*>(scratch.data());
    Real* terms = inputs + input_rows_ * tile;
    std::fill(inputs, terms, Real{1});

    for (size_t turn = first_turn; turn < end_turn; ++turn) {
      const size_t first = turn / runs * tile;
      const size_t count = std::min(tile, arguments.count - first);
      if (turn == first_turn || turn % runs == 0) {
        tiles_.gather(arguments, first, count, inputs);
        head_.run(inputs, terms, count);
      }
      const size_t lane = runs_[turn % runs];
      const size_t lanes = runs_[turn % runs + 1] - lane;
      Real* results = terms + term_rows * tile;
      for (size_t k = 0; k < lanes; ++k)
        run_lane(lane + k, count, terms, results + k * sheet_.stores.size() * tile);
      for (const auto& [output, offset] : sheet_.stores) {
        Stored* to =
            static_cast<Stored*>(arguments.outputs[output]) + first * widths_[output] + offset;
        transpose(std::exchange(results, results + tile), sheet_.stores.size() * tile,
                  to + sheet_.places[lane], widths_[output], lanes, count);
      }
    }
  }

  void run_lane(size_t lane, size_t count, Real* terms, Real* results) const {
    const size_t each = sheet_.stores.size() * tile;
    if (is_blank_[lane]) return std::fill(results, results + each, Real{0});
    for (int part = sheet_.first_parts[lane]; part < sheet_.first_parts[lane + 1]; ++part) {
      const bool adds = part > sheet_.first_parts[lane];
      copy_picks(part, terms);
      tail_.run(terms - (sample_slot + 1) * tile, results + (adds ? each : 0), count);
      if (adds) std::transform(results, results + each, results + each, results, std::plus());
    }
  }

  void copy_picks(size_t part, Real* terms) const {
    run_with(config().instructions.value_or(cpu_info().instructions), [&] {
      // Whole rows, since a load that spans smaller stores would wait for them.
      using Row [[gnu::vector_size(64)]] = Real;
      Row* rows = reinterpret_cast<Row*>(terms);
      Row* row = rows + sheet_.term_count();
      for (const Pick& pick : sheet_.picks) {
        *row++ = pick.source == Pick::of_terms
                     ? rows[sheet_.index_of(pick, part)]
                     : Row{} + static_cast<Real>(sheet_.constant_of(pick, part));
      }
    });
  }

  SheetProgram sheet_;
  TileCode<Real> head_;
  TileCode<Real> tail_;
  Tiles<Given, Stored> tiles_;
  CpuWorkers workers_;
  size_t input_rows_ = sample_slot + 1;
  std::vector<size_t> runs_{0};  ///< The first lane of each, and the end.
  size_t longest_run_ = 1;
  std::vector<size_t> widths_;
  std::vector<bool> is_blank_;
};

}  // namespace

Signature signature_of(const SheetProgram& sheet) {
  return {sheet.head.name, sheet.head.inputs, sheet.tail.outputs,
          sheet.head.operation_count() + sheet.parts() * sheet.tail.operation_count()};
}

std::unique_ptr<Kernel> make_cpu_kernel(SheetProgram sheet, const KernelConfig& config) {
  // It takes longer to prepare, and its zeros are left out only where no number is converted.
  constexpr size_t least_batch = 64;
  if (config.batch >= least_batch && config.output_precision() == sheet.head.precision) {
    if (auto program = written_out(sheet)) return make_cpu_kernel(std::move(*program), config);
  }
  return with_real_type(config.precision, [&]<class Given>(Given) {
    return with_real_type(
        config.output_precision(), [&]<class Stored>(Stored) -> std::unique_ptr<Kernel> {
          return std::make_unique<CpuSheet<Given, Stored>>(std::move(sheet), config);
        });
  });
}

}  // namespace kinescope::trace
