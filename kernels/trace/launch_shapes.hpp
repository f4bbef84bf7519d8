#pragma once

#include <algorithm>
#include <cstddef>

namespace kinescope::trace {

#include "kernels/trace/launch_shapes.cuh"

}  // namespace kinescope::trace
