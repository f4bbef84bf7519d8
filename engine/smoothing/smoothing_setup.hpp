#pragma once

#include <cstddef>

#include "kernels/linalg/solver_choice.hpp"

namespace kinescope {

/// Of each kind of factor's squared residuals.
struct SmoothingWeights {
  double smoothness = 1;
  double limits = 1;
  double clearance = 1;
  double pose = 1;

  bool operator==(const SmoothingWeights&) const = default;
};

struct SmoothingSetup {
  size_t knots = 128;
  SmoothingWeights weights{};
  double margin = 0.02;  ///< The clearance that is sought, in metres.
  linalg::SparseSolver solver = linalg::SparseSolver::automatic;
  linalg::Reordering reordering = linalg::Reordering::automatic;
  size_t most_iterations = 100;

  bool operator==(const SmoothingSetup&) const = default;
};

}  // namespace kinescope
