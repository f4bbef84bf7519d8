#pragma once

#include <memory>

#include "kernels/runtime/compile.hpp"
#include "kernels/runtime/kernel.hpp"
#include "kernels/trace/program.hpp"

namespace kinescope::trace {

/// In the first two a thread has an item, and batch-first rows pass through shared memory or not.
enum Variant { staged, direct, team };

/// Outputs up to this size for each item can wait whole in shared memory.
inline constexpr size_t most_staged_bytes = 1400;
/// Longer code would take minutes to compile.
inline constexpr size_t most_operations_a_thread = 60'000;

std::vector<Knob> knobs(const KernelConfig& config);
/// It asks for the signature only on a GPU.
Tuning default_tuning(const KernelConfig& config, const std::function<Signature()>& signature);

Tuning team_tuning(const Signature& signature, const KernelConfig& config);

/// Compiles a function for the configured device, with the default tuning unless one is given.
std::unique_ptr<Kernel> compile(const Function& function, KernelConfig config);

/// The program that `compile` hands to the back end.
Program lower(const Function& function, const KernelConfig& config);

Signature signature_of(const Program& program);

/// A program, and the values of its uniforms.
class LiveProgram {
 public:
  explicit LiveProgram(Program program) : program_(std::move(program)) {}

  const Program* operator->() const { return &program_; }
  const Program& operator*() const { return program_; }
  void set_parameters(std::span<const double> parameters);
  /// Writes the uniforms in the program's precision, unless `place` still has the right ones.
  void refresh_uniforms(size_t samples, std::byte* place);

 private:
  Program program_;
  size_t written_for_samples_ = 0;
};

}  // namespace kinescope::trace
