#include "kernels/trajectory/optimal_timing.hpp"

#include <bit>
#include <cmath>

#include "kernels/runtime/cpu_workers.hpp"
#include "kernels/runtime/error.hpp"
#include "kernels/runtime/gpu_kernel.hpp"

namespace kinescope {
namespace {

using std::sqrt;
#include "kernels/trajectory/optimal_timing.cuh"

constexpr std::string_view algorithm_text =
#include "kernels/trajectory/optimal_timing.cuh.inc"
    ;
constexpr std::string_view lanes_text =
#include "kernels/trajectory/timing_lanes.cuh.inc"
    ;

struct PathSize {
  size_t points = 64;
  size_t rows = 8;

  explicit PathSize(const Subject& subject) {
    if (!subject.item_shape.empty()) points = subject.item_shape[0];
    if (subject.item_shape.size() > 1) rows = subject.item_shape[1];
    if (points < 3 || rows < 1 || points > 1 << 18 || rows > 1 << 12) {
      throw Error("A path has from 3 to {} points, each with 1 to {} limits, not {} with {}.",
                  1 << 18, 1 << 12, points, rows);
    }
  }
};

Signature signature_of(const Subject& subject) {
  const auto [points, rows] = PathSize(subject);
  const auto limits = [&](const char* name, double low, double high) {
    return Port{.name = name, .shape = {points, rows}, .low = low, .high = high};
  };
  constexpr size_t operations_a_row = 50;  // With the usual two Newton steps.
  return {"optimal-timing",
          {limits("a", 0.2, 1),
           limits("b", -1, 1),
           limits("low", -3, -1),
           limits("high", 1, 3),
           {.name = "step", .shape = {points - 1}, .low = 0.01, .high = 0.02}},
          {{"rate", {points}}, {"time", {points}}},
          operations_a_row * points * rows};
}

struct OneLane {
  int rows;

  static bool writes() { return true; }
  static void share_writes() {}
  static auto read(const auto* place) { return *place; }
  static bool any(bool test) { return test; }
  static auto least(auto x) { return x; }
  static auto best(auto own) { return own.edge; }
  void for_each_row(auto visit) const {
    for (int row = 0; row < rows; ++row) visit(row, row);
  }
};

template <class Given, class Stored>
class CpuTiming final : public Kernel {
 public:
  CpuTiming(const Subject& subject, const KernelConfig& config)
      : Kernel(signature_of(subject), config), size_(subject), workers_(tuning().threads) {}

 private:
  void queue(const Arguments& arguments, const Stream& /*stream*/) override {
    const int points = size_.points;
    const int rows = size_.rows;
    workers_.split(arguments.count, 1 + 4096 / (points * rows), [&](size_t first, size_t end) {
      std::vector<RowWork<Arithmetic<Given>>> work(rows);
      for (size_t path = first; path < end; ++path) {
        const auto in = [&](size_t i) {
          return static_cast<const Given*>(arguments.inputs[i]) +
                 path * signature().inputs[i].width();
        };
        const auto out = [&](size_t i) {
          return static_cast<Stored*>(arguments.outputs[i]) + path * points;
        };
        time_optimally(OneLane{rows},
                       PathLimits<Given, Stored>{in(0), in(1), in(2), in(3), in(4), out(0), out(1),
                                                 points, rows},
                       work.data());
      }
    });
  }

  PathSize size_;
  CpuWorkers workers_;
};

CompileRequest cuda_source(const Subject& subject, const KernelConfig& config) {
  const auto [points, rows] = PathSize(subject);
  CompileRequest request = gpu_source(
      config, formatted("constexpr int points = {}, rows = {}, lanes = {};\n\n{}\n{}", points, rows,
                        config.tuning->block_x, algorithm_text, lanes_text));
  request.is_relaxed = true;
  return request;
}

class GpuTiming final : public GpuKernel {
 public:
  GpuTiming(const Subject& subject, const KernelConfig& config)
      : GpuKernel(signature_of(subject), config, cuda_source(subject, config), 0) {}

 private:
  LaunchShape shape_for(const Arguments& arguments) const override {
    return {blocks_for(arguments.count, tuning().block_y), tuning().block_x, tuning().block_y};
  }
  void write_extras(const Arguments& /*arguments*/, std::byte* /*place*/) override {}
  bool scatters() const override { return true; }
};

std::unique_ptr<Kernel> build(const Subject& subject, KernelConfig config) {
  config.layout = Layout::batch_first;
  if (config.device == Device::cuda) {
    if (config.tuning->block_x * config.tuning->block_y % 32 != 0)
      throw Error("optimal-timing needs blocks of whole warps, which have 32 threads.");
    return std::make_unique<GpuTiming>(subject, config);
  }
  return with_real_type(config.precision, [&]<class Given>(Given) {
    return with_real_type(config.output_precision(),
                          [&]<class Stored>(Stored) -> std::unique_ptr<Kernel> {
                            return std::make_unique<CpuTiming<Given, Stored>>(subject, config);
                          });
  });
}

/// A path's steps come one after another, so few paths want many lanes.
Tuning default_tuning(const Subject& subject, const KernelConfig& config) {
  if (config.device == Device::cpu) return {.threads = config.most_threads()};
  const size_t rows = PathSize(subject).rows;
  const int lanes =
      std::min<size_t>(std::bit_ceil(config.batch < 4096 || rows <= 8 ? rows : rows / 2), 32);
  return {.block_x = lanes, .block_y = 64 / lanes};
}

}  // namespace

KernelEntry optimal_timing_entry() {
  return {.name = "optimal-timing",
          .summary = "The fastest timing of a path that keeps its limits",
          .error_growth = 10,
          .item_axes = 2,
          .signature = signature_of,
          .knobs = [](const KernelConfig& config) -> std::vector<Knob> {
            if (config.device == Device::cpu) return {threads_knob(config.most_threads())};
            return {block_x_knob({1, 2, 4, 8, 16, 32}),
                    {"block_y", &Tuning::block_y, {1, 2, 4, 8, 16, 32, 64}},
                    registers_knob({0, 40, 64})};
          },
          .default_tuning = default_tuning,
          .cuda_source = cuda_source,
          .build = build};
}

}  // namespace kinescope
