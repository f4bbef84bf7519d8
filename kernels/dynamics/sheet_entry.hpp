#pragma once

#include "kernels/dynamics/recording.hpp"
#include "kernels/trace/sheet.hpp"

namespace kinescope {

/// Completes an entry for a robot algorithm whose outputs grow as the cube of the robot's size.
KernelEntry sheet_entry(KernelEntry entry, trace::Sheet (*record)(dynamics::Recording&));

}  // namespace kinescope
