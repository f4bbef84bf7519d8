#pragma once

#include <memory>

#include "kernels/runtime/kernel.hpp"
#include "kernels/trace/cuda_text.hpp"

namespace kinescope::trace {

/// The configuration must hold its tuning. Throws Error if the program cannot have that variant.
CudaSource emit_cuda(const Program& program, const KernelConfig& config);

/// Throws Error if that is more than the selected GPU, or the tuning, gives a block.
void check_shared_bytes(std::string_view kernel, size_t bytes, const Tuning& tuning);

std::unique_ptr<Kernel> make_cuda_kernel(Program program, const KernelConfig& config);

}  // namespace kinescope::trace
