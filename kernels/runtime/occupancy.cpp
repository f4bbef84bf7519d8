#include "kernels/runtime/occupancy.hpp"

#include <cuda_occupancy.h>
#include <cuda_runtime_api.h>

#include "kernels/runtime/cuda_check.hpp"
#include "kernels/runtime/device.hpp"

namespace kinescope {
namespace {

void check_shape(const cudaFuncAttributes& code, const LaunchShape& shape, const GpuInfo& gpu) {
  const int threads = shape.threads();
  check_block_threads(threads);
  if (threads > code.maxThreadsPerBlock) {
    throw Error(
        "{} threads of {} registers each do not fit in a multiprocessor's {}. Use at most {} "
        "threads, or cap the registers.",
        threads, code.numRegs, gpu.registers, code.maxThreadsPerBlock);
  }
  if (shape.shared_bytes + code.sharedSizeBytes > gpu.block_shared_bytes) {
    throw Error("A block would need {} bytes of shared memory, and can have {}. Make it smaller.",
                shape.shared_bytes + code.sharedSizeBytes, gpu.block_shared_bytes);
  }
}

cudaOccDeviceProp limits_of(const GpuInfo& gpu) {
  cudaOccDeviceProp limits;
  limits.computeMajor = gpu.architecture / 10;
  limits.computeMinor = gpu.architecture % 10;
  limits.maxThreadsPerBlock = gpu.block_threads;
  limits.maxThreadsPerMultiprocessor = gpu.resident_threads;
  limits.regsPerBlock = limits.regsPerMultiprocessor = gpu.registers;
  limits.warpSize = gpu.warp_threads;
  limits.sharedMemPerBlock = 48 << 10;  // Without asking for more, as every kernel here does.
  limits.sharedMemPerBlockOptin = gpu.block_shared_bytes;
  limits.sharedMemPerMultiprocessor = gpu.shared_bytes;
  limits.reservedSharedMemPerBlock = gpu.reserved_shared_bytes;
  limits.numSms = gpu.multiprocessors;
  return limits;
}

}  // namespace

void check_block_threads(int threads) {
  const GpuInfo& gpu = selected_gpu();
  if (threads > gpu.block_threads || threads % gpu.warp_threads != 0) {
    throw Error("A block of {} threads is not possible: use a multiple of {}, up to {}.", threads,
                gpu.warp_threads, gpu.block_threads);
  }
}

Occupancy find_occupancy(const void* function, const LaunchShape& shape) {
  const GpuInfo& gpu = selected_gpu();
  cudaFuncAttributes code{};
  CUDA_CHECK(cudaFuncGetAttributes, &code, function);
  check_shape(code, shape, gpu);

  const cudaOccDeviceProp limits = limits_of(gpu);
  const cudaOccFuncAttributes needs(code);
  const cudaOccDeviceState state;
  cudaOccResult result{};
  if (cudaOccMaxActiveBlocksPerMultiprocessor(&result, &limits, &needs, &state, shape.threads(),
                                              shape.shared_bytes) != CUDA_OCC_SUCCESS) {
    result = {};  // A GPU newer than this toolkit still runs the kernel.
  }
  const unsigned factors = result.limitingFactors;
  return {shape,
          code.numRegs,
          code.localSizeBytes,
          code.sharedSizeBytes + shape.shared_bytes,
          result.activeBlocksPerMultiprocessor,
          1.0 * result.activeBlocksPerMultiprocessor * shape.threads() / gpu.resident_threads,
          (factors & OCC_LIMIT_WARPS) != 0           ? "warps"
          : (factors & OCC_LIMIT_REGISTERS) != 0     ? "registers"
          : (factors & OCC_LIMIT_SHARED_MEMORY) != 0 ? "shared memory"
                                                     : "blocks"};
}

}  // namespace kinescope
