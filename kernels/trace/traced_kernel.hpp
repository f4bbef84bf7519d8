#pragma once

#include <memory>

#include "kernels/runtime/kernel.hpp"
#include "kernels/trace/program.hpp"

namespace kinescope::trace {

/// Compiles a function for the configured device.
std::unique_ptr<Kernel> compile(const Function& function, const KernelConfig& config);

/// The program that `compile` hands to the back end.
Program lower(const Function& function, const KernelConfig& config);

/// What the back ends share: the program, and the values of its uniforms.
class TracedKernel : public Kernel {
 public:
  TracedKernel(Program program, const KernelConfig& config);
  void set_parameters(std::span<const double> parameters) final;

 protected:
  const Program& program() const { return program_; }
  /// Writes the uniforms in the program's precision, unless `place` still has the right ones.
  void refresh_uniforms(size_t samples, std::byte* place);

 private:
  Program program_;
  size_t written_for_samples_ = 0;
};

}  // namespace kinescope::trace
