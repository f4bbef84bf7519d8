#pragma once

#include "kernels/trace/cuda_text.hpp"

namespace kinescope::trace {

/// A kernel in which a block of threads shares a few items. See TeamPlan.
CudaSource emit_team_cuda(const Program& program, const KernelConfig& config);

}  // namespace kinescope::trace
