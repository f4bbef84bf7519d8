#include "kernels/runtime/gpu_fault.hpp"

#include <mutex>
#include <utility>

#include "kernels/runtime/cuda_check.hpp"
#include "kernels/runtime/memory_pool.hpp"

namespace kinescope {
namespace {

std::mutex mutex;
std::optional<GpuFault> noted;
thread_local int trials = 0;

}  // namespace

void throw_gpu_fault(GpuFault fault) {
  const std::scoped_lock lock(mutex);
  if (trials == 0 && (!noted || noted->is_lack_of_memory)) noted = fault;
  throw Error("{}", fault.text);
}

void check_gpu_room(size_t count, size_t bytes_each, std::string_view things) {
  size_t free = 0, total = 0;
  CUDA_CHECK(cudaMemGetInfo, &free, &total);
  const MemoryPool pool = MemoryPool::shared();
  const double room = 0.9 * (static_cast<double>(free + pool.held_bytes()) - pool.used_bytes());
  const size_t most = std::max(room, 0.0) / bytes_each;
  if (count <= most) return;
  throw_gpu_fault(
      {formatted("{} {} need {} MB of the GPU's memory, and it has room for {} of them. "
                 "Ask for fewer, close other programs that use it, or use the CPU.",
                 count, things, count * bytes_each / 1'000'000, most),
       true});
}

std::optional<GpuFault> take_gpu_fault() {
  const std::scoped_lock lock(mutex);
  return std::exchange(noted, std::nullopt);
}

GpuTrial::GpuTrial() { ++trials; }
GpuTrial::~GpuTrial() { --trials; }

void throw_cuda_error(cudaError_t status, const char* call) {
  cudaGetLastError();  // Or the next call would report it again.
  const std::string text = formatted("{} failed: {}.", call, cudaGetErrorString(status));
  if (status != cudaErrorMemoryAllocation) throw_gpu_fault({text});
  throw_gpu_fault({text + " Ask less of the GPU at once, close other programs that use it, or use "
                          "the CPU.",
                   true});
}

}  // namespace kinescope
