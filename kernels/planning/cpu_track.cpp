#include "kernels/collision/placing.hpp"
#include "kernels/dynamics/model.hpp"
#include "kernels/planning/track.hpp"
#include "kernels/runtime/buffer.hpp"
#include "kernels/trace/tile_code.hpp"

namespace kinescope::lanes {

namespace {

using Code = trace::TileCode<float>;

class CpuTrack final : public Track {
 public:
  CpuTrack(Placings placings, const KernelConfig& config)
      : still_(std::move(placings.still), config.instructions, tile_items),
        moving_(std::move(placings.moving), config.instructions, tile_items),
        run_(std::array{run_heat_sse2, run_heat_avx2, run_heat_avx512}[static_cast<size_t>(
            config.instructions.value_or(cpu_info().instructions))]) {}

  void set_parameters(std::span<const double> parameters) override {
    for (Code* code : {&still_, &moving_}) {
      code->set_parameters(parameters);
      code->refresh_uniforms(1);
    }
  }

  void run(Heat heat, const std::function<bool()>& is_over) override {
    const size_t inputs = (1 + 2 * heat.layout.width) * tile_items;
    const size_t placed = ((*moving_).body.results.size() + 1) * tile_items;
    thread_local Buffer scratch;
    scratch.reserve((inputs + placed) * sizeof(float) + still_.spill_bytes() +
                    moving_.spill_bytes());
    float* rows = reinterpret_cast<float*>(scratch.data());
    const auto tile_of = [&](const Code& code) {
      return Tile<float>{
          .inputs = rows, .placed = rows + inputs, .place = Code::run_at, .code = &code};
    };
    run_(heat, {tile_of(still_), tile_of(moving_), is_over});
  }

 private:
  Code still_, moving_;
  void (*run_)(const Heat&, const CpuRig&);
};

}  // namespace

Placings placings_of(const Tree& tree, const KernelConfig& config) {
  const auto lowered = [&](auto place) {
    trace::Function function("plan");
    place(function, {tree}, function.parameters(dynamics::live_parameters(tree)));
    return trace::lower(function, config);
  };
  return {lowered(place_bodies), lowered(place_bodies_in_motion)};
}

std::unique_ptr<Track> make_cpu_track(Placings placings, const KernelConfig& config) {
  return std::make_unique<CpuTrack>(std::move(placings), config);
}

}  // namespace kinescope::lanes
