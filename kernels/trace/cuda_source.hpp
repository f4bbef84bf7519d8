#pragma once

#include "kernels/runtime/compile.hpp"
#include "kernels/runtime/kernel_config.hpp"
#include "kernels/trace/program.hpp"

namespace kinescope::trace {

/// A GpuKernel's source, whose extras are the uniforms.
struct CudaSource {
  CompileRequest request;
  size_t shared_bytes_a_thread = 0;
};

/// The configuration must hold its tuning.
CudaSource emit_cuda(const Program& program, const KernelConfig& config);

}  // namespace kinescope::trace
