#pragma once

#include "kernels/runtime/registry.hpp"
#include "kernels/trace/function.hpp"

// The traced parts of the collision kernels. Their results are what sweep.cuh reads: the size of
// the numbers involved, from which rounding follows, and then each body's rows and origin.
namespace kinescope::lanes {

/// At `q`.
void place_bodies(trace::Function& function, const Subject& subject,
                  const trace::Vector& parameters);

/// At the share `sample` of the way from `start` to `goal`. Three bounds over the whole motion
/// follow for each body: how far it turns, how far its origin goes, and its chain's
/// length. Then come the rates at which it turns and goes at that sample.
void place_bodies_in_motion(trace::Function& function, const Subject& subject,
                            const trace::Vector& parameters);

}  // namespace kinescope::lanes
