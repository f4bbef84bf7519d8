#pragma once

#include "kernels/runtime/registry.hpp"
#include "kernels/trace/function.hpp"

namespace kinescope {

/// Records one item's work. `parameters` are the tree's, as constants or as uniforms.
using Recorder = std::function<void(trace::Function&, const Subject&,
                                    const trace::Vector& parameters, const Tuning&)>;

/// Completes an entry for a robot algorithm, which is compiled for each robot.
KernelEntry traced_entry(KernelEntry entry, const Recorder& record);

/// What that entry compiles. Throws Error if the robot does not suit it.
std::unique_ptr<trace::Function> record_for(const KernelEntry& entry, const Subject& subject,
                                            const KernelConfig& config, const Recorder& record);

/// How the mass matrix is inverted.
Knob method_knob();

/// A port for q, or for v, a or tau.
Port position_port(const Tree& tree, std::string name);
Port velocity_port(const Tree& tree, std::string name);

}  // namespace kinescope
