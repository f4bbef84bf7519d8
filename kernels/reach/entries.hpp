#pragma once

#include "kernels/runtime/registry.hpp"

namespace kinescope {

std::vector<KernelEntry> reach_entries();

/// `record_refinement` of `q` and `pose`, with the most steps and the weight as live parameters.
/// It finishes and checks other kernels' work in f64, and is not in the registry.
const KernelEntry& refinement_entry();

}  // namespace kinescope
