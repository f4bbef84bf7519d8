#include "kernels/runtime/gpu_fault.hpp"

#include <mutex>
#include <utility>

#include "kernels/runtime/cuda_check.hpp"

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
