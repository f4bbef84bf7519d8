#pragma once

#include "engine/collision/checker.hpp"
#include "engine/planning/query.hpp"

namespace kinescope::planning {

/// Of the straight lines from each of those free points to the next, one that is not free. After a
/// cancel none is free.
std::optional<size_t> blocked_line(Checker& checker, const JointPath& points, const Watch& watch);

}  // namespace kinescope::planning
