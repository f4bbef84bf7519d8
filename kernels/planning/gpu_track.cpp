#include <atomic>

#include "kernels/lanes/lane_text.hpp"
#include "kernels/planning/track.hpp"
#include "kernels/runtime/cuda_check.hpp"
#include "kernels/runtime/gpu_library.hpp"
#include "kernels/runtime/profiler.hpp"
#include "kernels/runtime/typed_buffer.hpp"
#include "kernels/trace/function_source.hpp"
#include "kernels/trace/traced_kernel.hpp"

namespace kinescope::lanes {
namespace {

constexpr std::string_view warp_text =
#include "kernels/planning/records.cuh.inc"
#include "kernels/planning/warp_crew.cuh.inc"
    ;

// Each uses those before it.
// clang-format off
constexpr std::string_view search_text =
#include "kernels/planning/random.cuh.inc"
#include "kernels/planning/crew.cuh.inc"
#include "kernels/planning/probe.cuh.inc"
#include "kernels/planning/proof.cuh.inc"
#include "kernels/planning/connect.cuh.inc"
#include "kernels/planning/shortcuts.cuh.inc"
#include "kernels/planning/heat.cuh.inc"
    ;
// clang-format on

// A block is one warp. Each quest's first racer begins before any quest's second.
constexpr std::string_view entry_text = R"(
extern "C" __global__ void run_heat(const __grid_constant__ Heat heat, const __grid_constant__ Rig rig) {
  run_crew(heat, rig, blockIdx.x % heat.quest_count, blockIdx.x / heat.quest_count);
}
)";

class GpuTrack final : public Track {
 public:
  GpuTrack(Placings placings, const KernelConfig& config, const Stream& stream)
      : library_(gpu_track_source(placings), config.cache_folder),
        kernel_(library_.kernel("run_heat")),
        programs_{trace::LiveProgram(std::move(placings.still)),
                  trace::LiveProgram(std::move(placings.moving))},
        stream_(stream),
        uniforms_{{{Memory::device, stream}, {Memory::device, stream}}} {}

  void set_parameters(std::span<const double> parameters) override {
    for (size_t i = 0; i < programs_.size(); ++i) {
      std::vector<float> values(programs_[i]->prologue.results.size() + 1);
      programs_[i].set_parameters(parameters);
      programs_[i].refresh_uniforms(1, reinterpret_cast<std::byte*>(values.data()));
      uniforms_[i].copy_from(values);
    }
  }

  void run(Heat heat, const std::function<bool()>& is_over) override {
    const profiler::Range range(profiler::Domain::kernel, "rrt-connect", stream_);
    const std::atomic_ref stop(*reinterpret_cast<unsigned*>(stop_.data()));
    stop = 0;
    std::array<void*, 3> rig{uniforms_[0].data(), uniforms_[1].data(), stop_.data()};
    std::array<void*, 2> arguments{&heat, &rig};
    const int crews = heat.quest_count * (heat.stage == Stage::search ? heat.racers_each : 1);
    CUDA_CHECK(cudaLaunchKernel, kernel_, crews, 32, arguments.data(), 0, stream_.handle());
    while (cudaStreamQuery(stream_.handle()) == cudaErrorNotReady) {
      if (is_over()) stop = 1;
    }
  }

 private:
  GpuLibrary library_;
  const void* kernel_;
  std::array<trace::LiveProgram, 2> programs_;
  Stream stream_;
  std::array<TypedBuffer<float>, 2> uniforms_;
  Buffer stop_{Memory::pinned, sizeof(unsigned)};
};

}  // namespace

CompileRequest gpu_track_source(const Placings& placings) {
  const auto& [still, moving] = placings;
  const std::string sizes = formatted(
      "using Real = float;\nconstexpr int position_count = {};\nconstexpr int placed_count = {};\n",
      still.inputs[0].width(), moving.body.results.size());
  return {.source = formatted("{}{}{}{}{}{}{}{}{}", sizes, records_text,
                              trace::function_source(still, "place_still", false),
                              trace::function_source(moving, "place_moving", false), thread_text,
                              warp_text, collision_text, search_text, entry_text),
          .most_registers = 128,
          .is_relaxed = true};
}

std::unique_ptr<Track> make_gpu_track(Placings placings, const KernelConfig& config,
                                      const Stream& stream) {
  return std::make_unique<GpuTrack>(std::move(placings), config, stream);
}

}  // namespace kinescope::lanes
