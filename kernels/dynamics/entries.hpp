#pragma once

#include "kernels/runtime/registry.hpp"

namespace kinescope {

/// A port for q, or for v, a or tau.
Port position_port(const Tree& tree, std::string name);
Port velocity_port(const Tree& tree, std::string name);

std::vector<KernelEntry> dynamics_entries();

}  // namespace kinescope
