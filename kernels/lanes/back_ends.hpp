#pragma once

#include "kernels/lanes/lane_entry.hpp"
#include "kernels/trace/cuda_text.hpp"

namespace kinescope::lanes {

/// A recipe for one robot.
struct Plan {
  Recipe recipe;
  Signature signature;
  trace::Program placing;
};

/// The numbers of one item in all those arrays.
inline size_t width_of(const std::vector<Port>& ports) {
  return std::transform_reduce(ports.begin(), ports.end(), size_t{0}, std::plus(),
                               std::mem_fn(&Port::width));
}

/// Where a GPU's thread keeps what `place` writes.
enum Variant { in_shared, in_local };

Tuning default_gpu_tuning(const Plan& plan);
/// What the code over lanes calls a query.
std::string_view function_of(Query query);
/// If the source is to follow `records_text` and a record of its own, `world` names that. The
/// kernel otherwise takes its record as an argument.
trace::CudaSource cuda_source(const Plan& plan, const KernelConfig& config,
                              std::string_view world = {});
std::unique_ptr<Kernel> make_gpu_kernel(Plan plan, const Subject& subject,
                                        const KernelConfig& config);
std::unique_ptr<Kernel> make_cpu_kernel(Plan plan, const Subject& subject,
                                        const KernelConfig& config);

}  // namespace kinescope::lanes
