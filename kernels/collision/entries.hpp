#pragma once

#include "kernels/runtime/registry.hpp"

namespace kinescope {

std::vector<KernelEntry> collision_entries();

Port gradient_port(const Subject& subject, std::string name, double singular_share);
/// Random configurations within the subject's stops, so that a benchmark's are as a planner's.
Port legal_positions(const Subject& subject, std::string name);

}  // namespace kinescope
