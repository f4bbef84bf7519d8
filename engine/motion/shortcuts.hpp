#pragma once

#include "engine/motion/timed_move.hpp"
#include "engine/motion/workspace.hpp"

namespace kinescope {

/// The first collision on straight lines between a move's samples, which are rows of `q`. A pair
/// that touches at a sample is left to the move's own check.
std::optional<Impact> impact_between_samples(const Workspace& workspace, const TimedMove& timed,
                                             std::span<const double> times,
                                             std::span<const double> q);

}  // namespace kinescope
