#pragma once

#include <limits>
#include <optional>
#include <vector>

namespace kinescope {

/// The positions that a hinge or slider may take.
struct Stops {
  double lower = -std::numeric_limits<double>::infinity();
  double upper = std::numeric_limits<double>::infinity();
};

/// How a robot may move to put a frame in place.
struct Reaching {
  std::vector<Stops> stops{};  ///< For each velocity coordinate. Empty is no limits.
  /// Links whose joints may move: all, unless given. A floating base never does.
  std::optional<std::vector<int>> joints{};
  bool position_only = false;
  size_t seeds = 16;  ///< Starts that are always tried, the first being the current pose.
  unsigned seed = 0;  ///< Chooses the others.
};

}  // namespace kinescope
