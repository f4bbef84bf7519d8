#pragma once

#include <memory>

#include "kernels/runtime/kernel.hpp"
#include "kernels/trace/cuda_text.hpp"

namespace kinescope::trace {

/// The configuration must hold its tuning. Throws Error if the program cannot have that variant.
CudaSource emit_cuda(const Program& program, const KernelConfig& config);

std::unique_ptr<Kernel> make_cuda_kernel(Program program, const KernelConfig& config);

}  // namespace kinescope::trace
