#pragma once

#include <cuda_runtime_api.h>

#include "kernels/runtime/error.hpp"

namespace kinescope {

[[noreturn]] void throw_cuda_error(cudaError_t status, const char* call);

inline void check_cuda(cudaError_t status, const char* call) {
  if (status != cudaSuccess) throw_cuda_error(status, call);
}

}  // namespace kinescope

/// Throws an Error that names the call if it fails.
#define CUDA_CHECK(function, ...) ::kinescope::check_cuda(function(__VA_ARGS__), #function)
