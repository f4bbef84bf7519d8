#pragma once

#include "kernels/runtime/registry.hpp"

namespace kinescope::optimiser {

/// The share of a joint's torque that gravity may take at no cost. The rest is for moving.
inline constexpr double easy_load = 0.85;

/// Takes `q` and what `collision-cost` gives, and adds a cost for heavier loads. Its gradient is by
/// the numbers of q, not of v. After the tree's live parameters it takes one over each torque
/// limit.
KernelEntry penalty_entry();

}  // namespace kinescope::optimiser
