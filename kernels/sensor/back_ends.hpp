#pragma once

#include "kernels/runtime/compile.hpp"
#include "kernels/sensor/pass.hpp"

// A kernel reads its pass at each launch. Its owner may change that for one of the same recipe.
namespace kinescope::sensor {

using SharedPass = std::shared_ptr<const Pass>;

std::unique_ptr<Kernel> make_cpu_kernel(const std::string& name, SharedPass pass,
                                        const KernelConfig& config);

std::vector<Knob> gpu_knobs(Gather gather);
Tuning default_gpu_tuning(const Recipe& recipe, const KernelConfig& config);
CompileRequest cuda_source(const std::string& name, const Recipe& recipe,
                           const KernelConfig& config);
std::unique_ptr<Kernel> make_gpu_kernel(const std::string& name, SharedPass pass,
                                        const KernelConfig& config);

}  // namespace kinescope::sensor
