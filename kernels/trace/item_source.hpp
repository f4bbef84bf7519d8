#pragma once

#include "kernels/trace/cuda_text.hpp"

namespace kinescope::trace {

/// A kernel with a thread for each item. The configuration must hold its tuning.
CudaSource emit_item_cuda(const Program& program, const KernelConfig& config);

}  // namespace kinescope::trace
