#pragma once

#include "engine/collision/checker.hpp"
#include "engine/planning/query.hpp"

namespace kinescope::planning {

/// The points that a free trail needs to stay free, and within `tolerance` of its shape.
std::vector<std::vector<double>> thinned(std::span<const std::vector<double>> trail,
                                         double tolerance, Checker& checker, const Watch& watch);

}  // namespace kinescope::planning
