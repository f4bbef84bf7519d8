#pragma once

#include "kernels/runtime/compile.hpp"
#include "kernels/runtime/kernel.hpp"
#include "kernels/trace/sheet.hpp"

// A sheet's arrays are batch-first. Configurations must hold their tuning.
namespace kinescope::trace {

Signature signature_of(const SheetProgram& sheet);

std::unique_ptr<Kernel> make_cpu_kernel(SheetProgram sheet, const KernelConfig& config);
/// The head must have been recorded for a team.
std::unique_ptr<Kernel> make_cuda_kernel(const SheetProgram& sheet, const KernelConfig& config);

/// Of the first of a GPU's two launches.
KernelConfig config_for_head(const Program& head, KernelConfig config);
/// For each block of the second.
size_t shared_bytes(const SheetProgram& sheet, const Tuning& tuning);

std::vector<Knob> sheet_knobs(const KernelConfig& config);
Tuning default_gpu_tuning(const SheetProgram& sheet, const KernelConfig& config);

}  // namespace kinescope::trace
