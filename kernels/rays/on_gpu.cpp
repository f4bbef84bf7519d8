#include <cmath>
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

/// A warp takes as long as all its rays' ways together, so they should be near in angle. A small
/// launch lasts as long as its slowest warp, and has threads to spare: there, rays that are far
/// apart get emptier warps.
Patch patch_for(const ShotRecord& shot, bool is_lidar) {
  const auto apart = [&](float step) {
    return is_lidar ? half_turn * std::abs(step) / shot.side : shot.pitch;
  };
  const float across = apart(shot.sweep.azimuth_step), down = apart(shot.sweep.elevation_step);
  constexpr float widest_angle = 0.008;
  const bool is_small = shot.width * shot.height <= 1 << 19;
  const unsigned most_wide = shot.width, most_high = shot.height;
  Patch patch{1, 1};
  for (int rays = 1; rays < 32; rays *= 2) {
    if (is_small && rays >= 8 && rays * across * down > widest_angle * widest_angle) break;
    const bool is_narrow = patch.width * across <= patch.height * down && patch.width < most_wide;
    (is_narrow || patch.height >= most_high ? patch.width : patch.height) *= 2;
  }
  return patch;
}

struct Extras {
  ShotRecord shot;
  Patch patch;
};

class RaysOnGpu final : public GpuKernel {
 public:
  RaysOnGpu(SharedShot shot, const KernelConfig& config)
      : GpuKernel(shot_signature(shot->is_lidar()), config, cuda_source(shot->is_lidar(), config),
                  sizeof(Extras)),
        shot_(std::move(shot)) {}

 private:
  Extras extras_for(const Arguments& arguments) const {
    const ShotRecord record = shot_->record(arguments);
    return {record, patch_for(record, shot_->is_lidar())};
  }

  LaunchShape shape_for(const Arguments& arguments) const override {
    const auto [shot, patch] = extras_for(arguments);
    const size_t warps =
        blocks_for(shot.width, patch.width) * blocks_for(shot.height, patch.height);
    return {blocks_for(32 * warps, tuning().block_x), tuning().block_x};
  }

  void write_extras(const Arguments& arguments, std::byte* place) override {
    const Extras extras = extras_for(arguments);
    std::memcpy(place, &extras, sizeof extras);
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
