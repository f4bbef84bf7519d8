#pragma once

#include "kernels/collision/world.hpp"

namespace kinescope {

/// A path that is wanted. All its vectors are whole configurations.
struct Quest {
  Tree tree;
  std::shared_ptr<const World> world;
  std::vector<double> start;
  std::vector<std::vector<double>> goals;  ///< Any one will do. The nearest is first.
  /// The finite box that a path stays in. Its sides meet for a coordinate that must not move.
  std::vector<double> lower, upper;
  unsigned seed = 0;
};

}  // namespace kinescope
