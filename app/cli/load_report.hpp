#pragma once

#include "app/cli/command.hpp"
#include "engine/motion/loads.hpp"

namespace kinescope::cli {

/// The verdict, and a table of the joints.
void print_loads(const Console& console, std::span<const JointLoads> joints);
Json loads_json(std::span<const JointLoads> joints);

}  // namespace kinescope::cli
