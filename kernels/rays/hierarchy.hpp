#pragma once

#include <functional>
#include <span>
#include <vector>

#include "kernels/rays/embree.hpp"
#include "kernels/rays/records.hpp"

namespace kinescope::rays {

/// Boxes around an element's parts below and above a place on an axis.
using Cut =
    std::function<std::array<RTCBuildPrimitive, 2>(unsigned element, int axis, float place)>;

/// A binary hierarchy for a GPU, by Embree's surface area heuristic. The first fork is its root.
/// `make_leaf` is given each leaf's boxes' numbers, in the order of the tree, and returns the
/// leaf's.
std::vector<Fork> build_hierarchy(std::vector<RTCBuildPrimitive> boxes, unsigned most_in_leaf,
                                  const std::function<int(std::span<const unsigned>)>& make_leaf,
                                  Cut cut = {});

}  // namespace kinescope::rays
