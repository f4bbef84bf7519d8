#pragma once

#include "kernels/lanes/records.hpp"
#include "kernels/rays/sweep.hpp"

namespace kinescope::rays {

using lanes::Frame, lanes::Kind, lanes::Triple;

#include "kernels/rays/records.cuh"

}  // namespace kinescope::rays
