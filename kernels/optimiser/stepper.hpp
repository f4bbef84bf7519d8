#pragma once

#include "kernels/runtime/compile.hpp"
#include "kernels/runtime/kernel.hpp"

namespace kinescope::optimiser {

#include "kernels/optimiser/records.cuh"

/// Runs step.cuh for each guess of a batch.
class Stepper {
 public:
  virtual ~Stepper() = default;
  /// The first of a descent only places the guesses.
  virtual void queue_step(const Batch& batch, bool is_first, const Stream& stream) = 0;
};

std::unique_ptr<Stepper> make_stepper(const KernelConfig& config);
/// What that compiles for a GPU.
CompileRequest stepper_source();

}  // namespace kinescope::optimiser
