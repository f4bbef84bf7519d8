#pragma once

#include <functional>

#include "kernels/runtime/stream.hpp"

namespace kinescope {

/// Captures what `queue` puts on a GPU's stream as a CUDA graph. The result queues all of it again
/// in one call, so that the host's cost of launching does not set the pace.
std::function<void()> capture(const Stream& stream, const std::function<void()>& queue);

}  // namespace kinescope
