#pragma once

#include <array>

#include "kernels/dynamics/tree.hpp"
#include "kernels/linalg/dense.hpp"

namespace kinescope::identification {

using linalg::Dense;

/// The regressor's: m, m c, and Ixx, Ixy, Iyy, Ixz, Iyz, Izz about the frame's origin.
inline constexpr size_t body_size = 10;
using BodyParameters = std::array<double, body_size>;

// A pseudo-inertia is the 4×4 matrix ∫ [r 1][r 1]ᵀ dm. Real bodies are those for which it has no
// negative eigenvalue, and it is linear in their parameters.
Dense pseudo_inertia(std::span<const double> parameters);
Dense pseudo_inertia(const Inertial& inertial);
BodyParameters parameters_of(const Dense& pseudo);
Inertial inertial_of(const Dense& pseudo);
/// The same body, seen from the outer frame.
Dense placed(const Placement& placement, const Dense& pseudo);

/// With no eigenvalue under `least`.
Dense floored(const Dense& symmetric, double least);
/// The nearest that a real body can have, with the same mass and centre.
Inertial mended(Inertial inertial);

/// A moving link, and the links that are fixed to it.
struct Body {
  struct Member {
    int link = 0;
    Placement placement{};  ///< In the moving link's frame.
  };
  std::vector<Member> members;  ///< The moving link first.

  int link() const { return members.front().link; }
  Dense pseudo(const Tree& tree) const;
  /// Inertials for its members that add up to `whole`, each of them real. Members with no mass stay
  /// so, unless all have none. `ball` is a body of the usual mass and size.
  std::vector<Inertial> share_out(const Tree& tree, const Dense& whole, const Dense& ball) const;
};

/// In the order of the regressor's columns.
std::vector<Body> bodies_of(const Tree& tree);

/// A body is kept from being flatter or lighter than this share of its ball.
inline constexpr double least_share = 1e-4;

}  // namespace kinescope::identification
