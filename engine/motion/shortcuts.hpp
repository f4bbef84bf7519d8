#pragma once

#include "engine/motion/timed_move.hpp"
#include "engine/motion/workspace.hpp"

namespace kinescope {

/// A collision on straight lines between a move's samples, which are rows of `q`. It has no parts
/// if a line is too long to check. On the lines to and from a sample where a pair touches, that
/// pair is left to the move's own check.
std::optional<Impact> impact_between_samples(const Workspace& workspace, const TimedMove& timed,
                                             std::span<const double> times,
                                             std::span<const double> q);

}  // namespace kinescope
