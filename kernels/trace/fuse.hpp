#pragma once

#include "kernels/trace/listing.hpp"

namespace kinescope::trace {

/// Turns each sum of products into one chain of fused multiply-adds. Choosing them here, and not in
/// each device's compiler, is what makes the devices agree bit for bit.
Listing fuse_multiply_adds(const Listing& listing);

}  // namespace kinescope::trace
