#pragma once

#include "kernels/control/task.hpp"
#include "kernels/runtime/compile.hpp"
#include "kernels/runtime/kernel.hpp"
#include "kernels/trace/program.hpp"

namespace kinescope::control {

#include "kernels/control/records.cuh"

inline Sizes sizes_of(const Tree& tree) { return {tree.position_count, tree.velocity_count}; }

/// From each knot's q, v, tau, a and stage to its cost's derivatives, as `Sizes` lays them out.
std::unique_ptr<Kernel> compile_cost_derivatives(const Task& task, const KernelConfig& config);
/// From the same to that cost, and how far the knot is past a fence.
trace::Program trace_cost(const Task& task);
/// One step of one trial, as `Sizes` lays it out.
trace::Program trace_advance(const Task& task);

/// The part of an iteration that goes from knot to knot: a sweep back, and a search forward.
class Passes {
 public:
  virtual ~Passes() = default;
  virtual void queue(const Batch& batch, size_t guesses, const Stream& stream) = 0;
};

std::unique_ptr<Passes> make_cpu_passes(const Task& task, const KernelConfig& config);
std::unique_ptr<Passes> make_gpu_passes(const Task& task, const KernelConfig& config);
/// What that compiles.
std::array<CompileRequest, 2> gpu_pass_sources(const Task& task);

}  // namespace kinescope::control
