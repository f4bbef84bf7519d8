#pragma once

#include "kernels/runtime/registry.hpp"
#include "kernels/trace/function.hpp"

namespace kinescope {

/// Records one item's work. `parameters` are the tree's, as constants or as uniforms.
using Recorder =
    std::function<void(trace::Function&, const Subject&, const trace::Vector& parameters)>;

/// Completes an entry for a robot algorithm, which is compiled for each robot.
KernelEntry traced_entry(KernelEntry entry, const Recorder& record);

}  // namespace kinescope
