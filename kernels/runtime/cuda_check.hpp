#pragma once

#include <cuda_runtime_api.h>

#include "kernels/runtime/error.hpp"

namespace kinescope {

inline void check_cuda(cudaError_t status, const char* call) {
  if (status == cudaSuccess) return;
  cudaGetLastError();  // Or the next call would report it again.
  throw Error("{} failed: {}.", call, cudaGetErrorString(status));
}

}  // namespace kinescope

/// Throws an Error that names the call if it fails.
#define CUDA_CHECK(function, ...) ::kinescope::check_cuda(function(__VA_ARGS__), #function)
