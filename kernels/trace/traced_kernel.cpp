#include "kernels/trace/traced_kernel.hpp"

#include <algorithm>

#include "kernels/runtime/error.hpp"
#include "kernels/trace/cpu_kernel.hpp"
#include "kernels/trace/cuda_kernel.hpp"

namespace kinescope::trace {

Program lower(const Function& function, const KernelConfig& config) {
  const bool hardware_sin_cos =
      config.device == Device::cuda && config.precision == Precision::f32 && config.fast_math;
  return lower(function, config.precision, hardware_sin_cos);
}

std::unique_ptr<Kernel> compile(const Function& function, const KernelConfig& config) {
  const auto make = config.device == Device::cuda ? make_cuda_kernel : make_cpu_kernel;
  return make(lower(function, config), config);
}

TracedKernel::TracedKernel(Program program, const KernelConfig& config)
    : Kernel({program.inputs, program.outputs, program.operation_count()}, config),
      program_(std::move(program)) {}

void TracedKernel::set_parameters(std::span<const double> parameters) {
  if (parameters.size() != program_.parameters.size()) {
    throw Error("{} has {} live parameters, not {}.", program_.name, program_.parameters.size(),
                parameters.size());
  }
  std::ranges::copy(parameters, program_.parameters.begin());
  written_for_samples_ = 0;
}

void TracedKernel::refresh_uniforms(size_t samples, std::byte* place) {
  if (std::exchange(written_for_samples_, samples) == samples) return;
  with_real_type(program_.precision, [&]<class Real>(Real) {
    std::ranges::copy(program_.uniforms(samples), reinterpret_cast<Real*>(place));
  });
}

}  // namespace kinescope::trace
