#pragma once

#include <string>

#include "kernels/runtime/kernel_config.hpp"
#include "kernels/trace/program.hpp"

namespace kinescope::trace {

/// A kernel with one thread an item. Its one argument holds, in this order: the item count and the
/// series length (64 bits each), a pointer for each input and output, and the uniforms.
struct CudaSource {
  std::string text;
  std::string entry;
  size_t shared_bytes_a_thread = 0;
};

CudaSource emit_cuda(const Program& program, const KernelConfig& config);

}  // namespace kinescope::trace
