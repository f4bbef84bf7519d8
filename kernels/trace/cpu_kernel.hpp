#pragma once

#include <memory>

#include "kernels/runtime/kernel.hpp"
#include "kernels/trace/program.hpp"

namespace kinescope::trace {

std::unique_ptr<Kernel> make_cpu_kernel(Program program, const KernelConfig& config);

}  // namespace kinescope::trace
