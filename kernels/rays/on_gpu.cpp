#include <cstring>

#include "kernels/rays/shot.hpp"
#include "kernels/runtime/formatted.hpp"
#include "kernels/runtime/gpu_kernel.hpp"

namespace kinescope::rays {
namespace {

// Each uses those before it.
// clang-format off
constexpr std::string_view shared_text =
#include "kernels/collision/records.cuh.inc"
#include "kernels/lanes/one_lane.cuh.inc"
#include "kernels/collision/algebra.cuh.inc"
#include "kernels/rays/sweep.cuh.inc"
#include "kernels/rays/records.cuh.inc"
#include "kernels/rays/primitives.cuh.inc"
#include "kernels/rays/triangles.cuh.inc"
#include "kernels/rays/pixels.cuh.inc"
    ;
// clang-format on
constexpr std::string_view cast_text =
#include "kernels/rays/cast.cuh.inc"
    ;

class RaysOnGpu final : public GpuKernel {
 public:
  RaysOnGpu(SharedShot shot, const KernelConfig& config)
      : GpuKernel(shot_signature(shot->is_lidar()), config, cuda_source(shot->is_lidar(), config),
                  sizeof(ShotRecord)),
        shot_(std::move(shot)) {}

 private:
  LaunchShape shape_for(const Arguments& arguments) const override {
    const size_t tiles = blocks_for(arguments.samples, tile_width) *
                         blocks_for(arguments.count / arguments.samples, tile_height);
    return {blocks_for(tiles * tile_width * tile_height, tuning().block_x), tuning().block_x};
  }

  void write_extras(const Arguments& arguments, std::byte* place) override {
    const ShotRecord record = shot_->record(arguments);
    std::memcpy(place, &record, sizeof record);
  }

  SharedShot shot_;
};

}  // namespace

CompileRequest cuda_source(bool is_lidar, const KernelConfig& config) {
  const Signature signature = shot_signature(is_lidar);
  CompileRequest request = gpu_source(
      config, formatted("{}\nusing Pixel = {};\nconstexpr int output_count = {};\n\n{}\n{}",
                        shared_text, is_lidar ? "LidarSample" : "CameraPixel",
                        signature.outputs.size(), cast_text, entry_calling_work(signature.name)));
  request.is_relaxed = true;
  return request;
}

std::unique_ptr<Kernel> make_gpu_kernel(SharedShot shot, const KernelConfig& config) {
  return std::make_unique<RaysOnGpu>(std::move(shot), config);
}

}  // namespace kinescope::rays
