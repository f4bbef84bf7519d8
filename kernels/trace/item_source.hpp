#pragma once

#include "kernels/trace/cuda_text.hpp"

namespace kinescope::trace {

/// A kernel with a thread for each item. The configuration must hold its tuning.
CudaSource emit_item_cuda(const Program& program, const KernelConfig& config);

/// item.cuh, with what goes before it. `pitch` is the Reals of shared memory that a thread has.
std::string item_mover_source(const KernelConfig& config, bool is_staged, int pitch);

}  // namespace kinescope::trace
