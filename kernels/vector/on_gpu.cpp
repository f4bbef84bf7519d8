#include "kernels/vector/on_gpu.hpp"

#include <bit>
#include <cstring>

#include "kernels/runtime/error.hpp"
#include "kernels/runtime/gpu_kernel.hpp"

namespace kinescope::vector {
namespace {

constexpr std::string_view elements_text =
#include "kernels/vector/elements.cuh.inc"
    ;
constexpr std::string_view chunks_text =
#include "kernels/vector/chunks.cuh.inc"
    ;
constexpr std::string_view map_text =
#include "kernels/vector/map.cuh.inc"
    ;
constexpr std::string_view reduce_text =
#include "kernels/vector/reduce.cuh.inc"
    ;
constexpr std::string_view swap_text =
#include "kernels/vector/swap_axes.cuh.inc"
    ;

enum SwapVariant { tiled, direct };
constexpr size_t longest_tiled_element = 32;

size_t element_bytes(const Recipe& recipe, const KernelConfig& config) {
  return recipe.element * size_of(config.precision);
}

/// Numbers in a 16-byte pack of the wider array.
size_t lanes_of(const KernelConfig& config) {
  return 16 / size_of(std::max(config.precision, config.output_precision()));
}

/// A known exponent spares pow an eighth of its instructions, which is what bounds it.
std::string number_text(const Recipe& recipe) {
  if (recipe.operation != Operation::power) return "arguments.number";
  return formatted("__longlong_as_double({:#x}ULL)", std::bit_cast<std::uint64_t>(recipe.number));
}

Tuning default_swap_tuning(const Recipe& recipe, const KernelConfig& config) {
  const size_t bytes = element_bytes(recipe, config);
  if (bytes == 0 || bytes > longest_tiled_element)
    return {.block_x = 256, .items = 8, .variant = direct};
  // Tiles of up to 32 KB, or smaller ones if there would be too few, shaped to fit a thin matrix.
  const size_t elements = config.batch * recipe.from;
  const size_t most_items = elements < 1 << 15 ? 1 : elements < 1 << 20 ? 4 : 16;
  const int items = std::min({std::bit_floor(64 / bytes), most_items, std::bit_ceil(config.batch)});
  const size_t needed_y = std::bit_ceil(config.batch / items);
  const int block_x =
      std::clamp<size_t>(std::bit_ceil(recipe.from), 2, std::max<size_t>(64, 256 / needed_y));
  const int threads = most_items == 16 && block_x == 64 && needed_y >= 8 ? 512 : 256;
  return {.block_x = block_x, .block_y = threads / block_x, .items = items, .variant = tiled};
}

class VectorKernel final : public GpuKernel {
 public:
  VectorKernel(const Signature& signature, const Recipe& recipe, const KernelConfig& config)
      : GpuKernel(signature, config, cuda_source(signature.name, recipe, config), sizeof(Extras)),
        recipe_(recipe) {
    if (recipe.pattern != Pattern::reduce) return;
    const Stream stream(Device::cuda, {.name = "set-up"});
    scratch_ = Buffer(Memory::device, 2 * sizeof(std::uint64_t), stream);
    stream.fill(scratch_.data(), 0, scratch_.size());
    stream.synchronize();
  }

 private:
  struct Extras {
    double number;
    std::byte* scratch;
  };

  LaunchShape shape_for(const Arguments& arguments) const override {
    const size_t count = arguments.count;
    const Tuning& chosen = tuning();
    LaunchShape shape{.block_x = chosen.block_x, .block_y = chosen.block_y};
    const size_t items = shape.threads() * chosen.items;
    if (recipe_.pattern != Pattern::swap) {
      shape.blocks = blocks_for(count * recipe_.to, items * lanes_of(config()));
    } else if (chosen.variant == direct) {
      shape.blocks = blocks_for(count * recipe_.from * recipe_.element, items);
    } else {
      const size_t rows = chosen.block_y * chosen.items;
      const size_t across = (recipe_.from + chosen.block_x - 1) / chosen.block_x;
      shape.blocks = blocks_for((count + rows - 1) / rows * across, 1);
      shape.shared_bytes = rows * (chosen.block_x | 1) * element_bytes(recipe_, config());
    }
    return shape;
  }

  void write_extras(const Arguments& /*arguments*/, std::byte* place) override {
    const Extras extras{recipe_.number, scratch_.data()};
    std::memcpy(place, &extras, sizeof extras);
  }

  Recipe recipe_;
  Buffer scratch_;
};

}  // namespace

std::vector<Knob> gpu_knobs(Pattern pattern) {
  if (pattern != Pattern::swap) {
    return {block_x_knob({32, 64, 128, 192, 256, 384, 512, 1024}), items_knob({1, 2, 4, 8}),
            grid_knob(), registers_knob({0, 32, 64})};
  }
  return {block_x_knob({2, 4, 8, 16, 32, 64, 128, 256}),
          {"block_y", &Tuning::block_y, {1, 2, 4, 8, 16, 32, 64, 128}},
          items_knob({1, 2, 4, 8, 16}),
          grid_knob(),
          variant_knob({"tiled", "direct"})};
}

Tuning default_gpu_tuning(const Recipe& recipe, const KernelConfig& config) {
  if (recipe.pattern == Pattern::swap) return default_swap_tuning(recipe, config);
  const size_t packs = config.batch * recipe.to / lanes_of(config);
  const bool is_small = packs < 1 << 17;
  if (recipe.pattern == Pattern::reduce)
    return {.block_x = 512, .items = is_small ? 2 : 4, .grid = 4, .registers = 32};
  if (is_small) return {.block_x = 256};
  if (recipe.operation == Operation::power) {
    return {.block_x = 256,
            .items = 2,
            .grid = 32,
            .registers = config.precision == Precision::f64 ? 0 : 32};
  }
  // From cache, a full grid is held up by the starting of its blocks.
  const bool is_cached = packs * (recipe.inputs + 1) * 16 < 40 << 20;
  return is_cached ? Tuning{.block_x = 128, .items = 2, .grid = 8}
                   : Tuning{.block_x = 256, .items = 2};
}

CompileRequest cuda_source(const std::string& name, const Recipe& recipe,
                           const KernelConfig& config) {
  const Tuning& tuning = *config.tuning;
  std::string text = formatted("constexpr int items = {};\n", tuning.items);
  if (recipe.pattern == Pattern::swap) {
    if (tuning.variant == tiled && element_bytes(recipe, config) > longest_tiled_element) {
      throw Error("Tiles hold elements of up to {} bytes. Use the direct variant.",
                  longest_tiled_element);
    }
    text += formatted(
        "constexpr Size columns = {}, element = {};\nconstexpr int block_x = {}, block_y = {};\n"
        "constexpr bool tiled = {};\n\n{}",
        recipe.from, recipe.element, tuning.block_x, tuning.block_y, tuning.variant == tiled,
        swap_text);
  } else {
    text += formatted(
        "constexpr int inputs = {};\nconstexpr Size from = {}, to = {}, kept = {};\n\n{}"
        "constexpr auto operation = Operation({});\n\n{}"
        "double number(const Arguments& arguments) {{ return {}; }}\n\n{}",
        recipe.inputs, recipe.from, recipe.to, recipe.kept, elements_text,
        static_cast<int>(recipe.operation), chunks_text, number_text(recipe),
        recipe.pattern == Pattern::map ? map_text : reduce_text);
  }
  return gpu_source(config, text + '\n' + entry_calling_work(name));
}

std::unique_ptr<Kernel> make_gpu_kernel(const Signature& signature, const Recipe& recipe,
                                        const KernelConfig& config) {
  // A swap's code depends on its block, so an impossible one is not even compiled.
  check_block_threads(config.tuning->block_x * config.tuning->block_y);
  return std::make_unique<VectorKernel>(signature, recipe, config);
}

}  // namespace kinescope::vector
