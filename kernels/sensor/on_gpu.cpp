#include <cstring>

#include "kernels/runtime/formatted.hpp"
#include "kernels/runtime/gpu_kernel.hpp"
#include "kernels/sensor/back_ends.hpp"

namespace kinescope::sensor {
namespace {

// Each uses those before it.
// clang-format off
constexpr std::string_view shared_text =
    #include "kernels/sensor/philox.cuh.inc"
#include "kernels/rays/sweep.cuh.inc"
#include "kernels/sensor/settings.cuh.inc"
#include "kernels/sensor/noise.cuh.inc"
#include "kernels/sensor/pixel.cuh.inc"
#include "kernels/sensor/beams.cuh.inc"
#include "kernels/sensor/runs.cuh.inc"
    ;
// clang-format on
constexpr std::string_view pass_text =
#include "kernels/sensor/pass.cuh.inc"
    ;
constexpr std::string_view blur_text =
#include "kernels/sensor/blur.cuh.inc"
    ;

constexpr int blur_rows = 8;

size_t pixel_bytes(const Recipe::Format& format) {
  return format.channels * size_of(format.precision);
}

bool is_for_lidar(const Recipe& recipe) {
  return recipe.from.precision == Precision::f32 && recipe.from.channels == 2;
}

/// Four pixels of any image fill whole words. A lidar's thread takes 16 bytes, or one beam.
int group_of(const Recipe& recipe) {
  if (std::ranges::count(recipe.per_pixel, StageKind::lidar_noise) > 0) return 1;
  if (!is_for_lidar(recipe)) return 4;
  return recipe.gather == Gather::pixel && recipe.to.channels == 2 ? 2 : 1;
}

std::string pass_source(const Recipe& recipe, const Tuning& tuning) {
  std::string calls;
  for (int step = 0; const StageKind kind : recipe.per_pixel) {
    std::string function(info_of(kind).name);
    std::ranges::replace(function, '-', '_');
    calls += formatted("  apply<{}>(pixels, settings, {}, first);\n", function, step++);
  }
  return formatted(
      "constexpr bool in_planar = {}, out_planar = {};\nconstexpr auto gather = Gather({});\n"
      "constexpr int side = {}, group = {}, items = {};\n\n{}\n"
      "void apply_stages(Group& pixels, const Settings& settings, unsigned first) {{\n{}}}\n",
      recipe.from.is_planar, recipe.to.is_planar, static_cast<int>(recipe.gather), recipe.side,
      group_of(recipe), tuning.items, pass_text, calls);
}

class PassOnGpu final : public GpuKernel {
 public:
  PassOnGpu(const std::string& name, SharedPass pass, const KernelConfig& config)
      : GpuKernel(pass->signature(name), config, cuda_source(name, pass->recipe(), config),
                  sizeof(Settings)),
        pass_(std::move(pass)) {}

 private:
  LaunchShape shape_for(const Arguments& arguments) const override {
    const Recipe& recipe = pass_->recipe();
    const size_t threads = tuning().block_x;
    if (recipe.gather != Gather::blur) {
      const size_t group = group_of(recipe);
      const size_t run_bytes = recipe.to.is_planar ? 0 : group * pixel_bytes(recipe.to);
      return {.blocks = blocks_for(arguments.count, threads * tuning().items * group),
              .block_x = tuning().block_x,
              .shared_bytes = run_bytes > 16 ? threads * run_bytes : 0};
    }
    return {.blocks = blocks_for(arguments.samples, (threads - 2 * recipe.radius) / 4 * 4) *
                      blocks_for(arguments.count / arguments.samples, blur_rows * tuning().items),
            .block_x = tuning().block_x,
            .shared_bytes =
                ((recipe.from.channels > 2 ? 3 : 1) * sizeof(float) + 1) * blur_rows * threads};
  }

  void write_extras(const Arguments& arguments, std::byte* place) override {
    const Settings settings = pass_->settings(arguments);
    std::memcpy(place, &settings, sizeof settings);
  }

  SharedPass pass_;
};

}  // namespace

std::vector<Knob> gpu_knobs(Gather gather) {
  if (gather == Gather::blur)
    return {block_x_knob({64, 128, 256}), items_knob({1, 2, 4, 8, 16}),
            registers_knob({0, 40, 48, 64})};
  return {block_x_knob({64, 128, 256, 512}), items_knob({1, 2, 4}), grid_knob(),
          registers_knob({0, 32, 64})};
}

Tuning default_gpu_tuning(const Recipe& recipe, const KernelConfig& config) {
  const bool is_small = config.batch < 1 << 20;
  if (recipe.gather == Gather::blur)
    return {.block_x = recipe.radius > 8 || config.batch >= 1 << 23 ? 256 : 128,
            .items = is_small                 ? 1
                     : config.batch < 1 << 23 ? 2
                                              : 4,
            .registers = recipe.radius <= 3 ? 48 : 0};
  if (group_of(recipe) == 1 && recipe.side == 1 && recipe.per_pixel.size() > 1)
    return {.block_x = 64, .items = config.batch < 1 << 17 ? 1 : 4, .registers = 64};
  const bool is_wide =
      group_of(recipe) * std::max(pixel_bytes(recipe.from), pixel_bytes(recipe.to)) > 16;
  return {.block_x = 256, .items = is_small || is_wide || recipe.side > 1 ? 1 : 2};
}

CompileRequest cuda_source(const std::string& name, const Recipe& recipe,
                           const KernelConfig& config) {
  const Tuning& tuning = *config.tuning;
  const auto type_of = [](const Recipe::Format& format) {
    return format.precision == Precision::u8 ? "unsigned char" : "float";
  };
  const std::string own =
      recipe.gather != Gather::blur
          ? pass_source(recipe, tuning)
          : formatted("constexpr int radius = {}, threads = {}, rows = {}, items = {};\n\n{}",
                      recipe.radius, tuning.block_x, blur_rows, tuning.items, blur_text);
  return gpu_source(config,
                    formatted("using In = {};\nusing Out = {};\nconstexpr int in_channels = {}, "
                              "out_channels = {};\n\n{}\n{}\n{}",
                              type_of(recipe.from), type_of(recipe.to), recipe.from.channels,
                              recipe.to.channels, shared_text, own, entry_calling_work(name)));
}

std::unique_ptr<Kernel> make_gpu_kernel(const std::string& name, SharedPass pass,
                                        const KernelConfig& config) {
  return std::make_unique<PassOnGpu>(name, std::move(pass), config);
}

}  // namespace kinescope::sensor
