#pragma once

#include <memory>

#include "kernels/runtime/compile.hpp"
#include "kernels/runtime/kernel.hpp"
#include "kernels/vector/recipe.hpp"

namespace kinescope::vector {

std::vector<Knob> gpu_knobs(Pattern pattern);
Tuning default_gpu_tuning(const Recipe& recipe, const KernelConfig& config);
CompileRequest cuda_source(const std::string& name, const Recipe& recipe,
                           const KernelConfig& config);
std::unique_ptr<Kernel> make_gpu_kernel(const Signature& signature, const Recipe& recipe,
                                        const KernelConfig& config);

}  // namespace kinescope::vector
