#include "kernels/runtime/gpu_kernel.hpp"

#include <algorithm>
#include <atomic>
#include <limits>
#include <utility>

#include "kernels/runtime/cuda_check.hpp"
#include "kernels/runtime/picture.hpp"

namespace kinescope {
namespace {

constexpr std::string_view prelude =
#include "kernels/runtime/prelude.cuh.inc"
    ;

constexpr size_t call_words = 3;
constexpr size_t most_watched_blocks = 64;

std::string_view type_name(Precision precision) {
  return std::array{"Half", "float", "double"}[static_cast<size_t>(precision)];
}

}  // namespace

CompileRequest gpu_source(const KernelConfig& config, std::string_view text) {
  return {
      .source = formatted("{}using Given = {};\nusing Real = {};\nusing Stored = {};\n{}", prelude,
                          type_name(config.precision), type_name(arithmetic_of(config.precision)),
                          type_name(config.output_precision()), text),
      .fast_math = config.fast_math,
      .most_registers = config.tuning->registers};
}

std::string entry_name(std::string kernel_name) {
  std::ranges::replace(kernel_name, '-', '_');
  return kernel_name + "_kernel";
}

std::string entry_calling_work(const std::string& kernel_name) {
  return formatted(
      "extern \"C\" __global__ void {}(const __grid_constant__ Arguments arguments) {{\n"
      "  work(arguments);\n  arguments.call.announce();\n}}\n",
      entry_name(kernel_name));
}

GpuKernel::GpuKernel(Signature given, const KernelConfig& config, CompileRequest source,
                     size_t extra_bytes)
    : Kernel(std::move(given), config),
      multiprocessors_(selected_gpu().multiprocessors),
      library_(std::move(source), config.cache_folder),
      function_(library_.kernel(entry_name(signature().name).c_str())),
      argument_(call_words + signature().inputs.size() + signature().outputs.size() +
                extra_bytes / sizeof(std::uint64_t) + 1) {
  cudaFuncAttributes code{};
  CUDA_CHECK(cudaFuncGetAttributes, &code, function_);
  CUDA_CHECK(cudaFuncSetAttribute, function_, cudaFuncAttributeMaxDynamicSharedMemorySize,
             selected_gpu().block_shared_bytes - code.sharedSizeBytes);
}

size_t GpuKernel::blocks_for(size_t work, size_t work_a_block) const {
  const size_t most =
      tuning().grid > 0 ? tuning().grid * multiprocessors_ : std::numeric_limits<int>::max();
  return std::clamp<size_t>((work + work_a_block - 1) / work_a_block, 1, most);
}

std::optional<Occupancy> GpuKernel::occupancy(size_t count) const {
  return occupancy_of(
      shape_for({.count = count, .samples = signature().is_picture ? picture_width(count) : 1}));
}

bool GpuKernel::should_relay(const Arguments& arguments) const {
  return config().over_bus && scatters() && bytes_held(arguments) > 1 << 20;
}

void GpuKernel::queue(const Arguments& arguments, const Stream& stream) {
  if (!should_relay(arguments)) return queue_in_place(arguments, stream);
  std::vector<Buffer> relays;
  std::vector<void*> outputs(arguments.outputs.size());
  for (size_t i = 0; i < outputs.size(); ++i) {
    outputs[i] =
        relays.emplace_back(Memory::device, arguments.count * output_row_bytes(i), stream).data();
  }
  queue_in_place({arguments.inputs, outputs, arguments.count, arguments.samples}, stream);
  for (size_t i = 0; i < outputs.size(); ++i)
    stream.copy(arguments.outputs[i], outputs[i], relays[i].size());
}

void GpuKernel::queue_in_place(const Arguments& arguments, const Stream& stream) {
  auto word = argument_.begin();
  const auto put = [&](const void* pointer) { *word++ = reinterpret_cast<std::uint64_t>(pointer); };
  *word++ = arguments.count;
  *word++ = arguments.samples;
  put(std::exchange(is_watched_, false) ? flags_.data() : nullptr);
  std::ranges::for_each(arguments.inputs, put);
  std::ranges::for_each(arguments.outputs, put);
  write_extras(arguments, reinterpret_cast<std::byte*>(&*word));

  const LaunchShape shape = shape_for(arguments);
  void* argument = argument_.data();
  CUDA_CHECK(cudaLaunchKernel, function_, shape.blocks, dim3(shape.block_x, shape.block_y),
             &argument, shape.shared_bytes, stream.handle());
}

/// A small launch's own word that it is done comes microseconds before the driver's.
void GpuKernel::call(const Arguments& arguments, const Stream& stream) {
  const size_t blocks = shape_for(arguments).blocks;
  if (blocks > most_watched_blocks || should_relay(arguments)) {
    launch(arguments, stream);
    return stream.synchronize();
  }
  flags_.reserve(most_watched_blocks * sizeof(unsigned));
  const std::span flags(reinterpret_cast<unsigned*>(flags_.data()), blocks);
  std::ranges::fill(flags, 0);
  is_watched_ = true;
  launch(arguments, stream);

  // A kernel that is slow, or has failed, is left to the driver.
  int patience = 50'000;
  for (unsigned& flag : flags) {
    while (std::atomic_ref(flag).load(std::memory_order_acquire) == 0) {
      if (--patience == 0) return stream.synchronize();
    }
  }
}

void GpuKernel::run(const Arguments& arguments) {
  if (!transfer_) transfer_.emplace();
  transfer_->run(*this, arguments);
}

}  // namespace kinescope
