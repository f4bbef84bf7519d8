#include <cstring>

#include "kernels/control/back_ends.hpp"
#include "kernels/runtime/gpu_kernel.hpp"
#include "kernels/trace/function_source.hpp"

namespace kinescope::control {
namespace {

constexpr std::string_view records_text =
#include "kernels/control/records.cuh.inc"
    ;
constexpr std::string_view sweep_text =
#include "kernels/control/sweep.cuh.inc"
    ;
constexpr std::string_view search_text =
#include "kernels/control/search.cuh.inc"
    ;
constexpr std::string_view block_text =
#include "kernels/control/block.cuh.inc"
    ;

/// One of the two kernels, before it is compiled.
struct Plan {
  const char* name;
  int warps;
  size_t shared_bytes;
  std::string text;
  std::array<std::vector<double>, 2> uniforms{{{0}, {0}}};  ///< The traced step's, and the cost's.
};

Plan sweep_plan(const Sizes& sizes) {
  const size_t bytes = sizes.sweep_room * sizeof(double);
  const bool is_shared = bytes <= 48 << 10;
  return {"riccati-sweep", std::min(sizes.n, sizes.n > 12 ? 16 : 8), is_shared ? bytes : 0,
          formatted("#define SWEEPS\nconstexpr bool is_shared = {};\n{}", is_shared, sweep_text)};
}

Plan search_plan(const Task& task, const Sizes& sizes) {
  const trace::Program advance = trace_advance(task);
  const trace::Program weigh = trace_cost(task);
  return {"line-search",
          4,
          sizeof(double) * trials * (sizes.inputs + sizes.results),
          trace::function_source(advance, "advance_trial", false) +
              trace::function_source(weigh, "weigh_knot", false).append(search_text),
          {advance.uniforms(1), weigh.uniforms(1)}};
}

KernelConfig plain(const std::filesystem::path& cache_folder = {}) {
  return {.device = Device::cuda, .tuning = Tuning{}, .cache_folder = cache_folder};
}

CompileRequest source_of(const Plan& plan, const Sizes& sizes) {
  CompileRequest request = gpu_source(
      plain(), formatted(R"(
constexpr int positions = {}, freedoms = {}, warps = {};
{}
struct Arguments {{
  Call call;
  Batch batch;
  struct {{ double uniforms[{}]; }} of_step;
  struct {{ double uniforms[{}]; }} of_cost;
}};
{}
{})",
                         sizes.positions, sizes.n, plan.warps, records_text,
                         plan.uniforms[0].size(), plan.uniforms[1].size(), plan.text, block_text));
  request.is_relaxed = true;
  return request;
}

/// Its arrays are a Batch's, and no ports.
class Pass final : public GpuKernel {
 public:
  Pass(Plan plan, const Sizes& sizes, const KernelConfig& config)
      : GpuKernel(
            {plan.name}, plain(config.cache_folder), source_of(plan, sizes),
            sizeof(Batch) + sizeof(double) * (plan.uniforms[0].size() + plan.uniforms[1].size())),
        plan_(std::move(plan)) {
    occupancy(1);  // It refuses an impossible launch.
  }

  void launch_on(const Batch& batch, size_t guesses, const Stream& stream) {
    batch_ = batch;
    launch({.count = guesses}, stream);
  }

 private:
  LaunchShape shape_for(const Arguments& arguments) const override {
    return {arguments.count, 32, plan_.warps, plan_.shared_bytes};
  }

  void write_extras(const Arguments& /*arguments*/, std::byte* place) override {
    std::memcpy(place, &batch_, sizeof(Batch));
    place += sizeof(Batch);
    for (const std::vector<double>& uniforms : plan_.uniforms)
      place = std::ranges::copy(std::as_bytes(std::span(uniforms)), place).out;
  }

  Plan plan_;
  Batch batch_{};
};

class GpuPasses final : public Passes {
 public:
  GpuPasses(const Task& task, const Sizes& sizes, const KernelConfig& config)
      : sweep_(sweep_plan(sizes), sizes, config),
        search_(search_plan(task, sizes), sizes, config) {}

  void queue(const Batch& batch, size_t guesses, const Stream& stream) override {
    sweep_.launch_on(batch, guesses, stream);
    search_.launch_on(batch, guesses, stream);
  }

 private:
  Pass sweep_, search_;
};

}  // namespace

std::unique_ptr<Passes> make_gpu_passes(const Task& task, const KernelConfig& config) {
  return std::make_unique<GpuPasses>(task, sizes_of(task.tree), config);
}

std::array<CompileRequest, 2> gpu_pass_sources(const Task& task) {
  const Sizes sizes = sizes_of(task.tree);
  return {source_of(sweep_plan(sizes), sizes), source_of(search_plan(task, sizes), sizes)};
}

}  // namespace kinescope::control
