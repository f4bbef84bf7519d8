#pragma once

#include "kernels/dynamics/inverse_dynamics.hpp"
#include "kernels/dynamics/world_state.hpp"

namespace kinescope::dynamics {

/// The matrix that takes x to a × x.
inline Mat3 crossing(const Vec3& a) { return {{0, -a.z, a.y}, {a.z, 0, -a.x}, {-a.y, a.x, 0}}; }

/// Sums over a body and all beyond it, in the frame of a WorldState.
struct Composite {
  Inertia inertia{};
  Spatial momentum{};
  Moments moments_rate{};
  Spatial force{};      ///< What its joint must supply.
  Spatial load{};       ///< Σ of the external forces f, and of the torques, wherever they act.
  Mat3 load_moments{};  ///< Σ f rᵀ

  /// External wrenches keep their directions as it turns. This is what that adds to `force`, for a
  /// turn that adds `turn` x to each of its own directions x.
  Spatial load_slip(const Mat3& turn) const {
    return force_of_field(turn, load.linear, load_moments) +
           Spatial{.angular = turn * load.angular};
  }

  /// B m, where B is twice its Coriolis factor: B + Bᵀ is twice the rate of the inertia. Only a
  /// motion's turn counts.
  Spatial coriolis(const Vec3& turn) const {
    return {cross(turn, 2 * momentum.linear),
            moments_rate.tensor() * turn + cross(turn, momentum.angular)};
  }

  /// The angular part of Bᵀ m. The linear part is zero.
  Vec3 coriolis_transposed(const Spatial& motion) const {
    return cross(2 * momentum.linear, motion.linear) + moments_rate.tensor() * motion.angular +
           cross(momentum.angular, motion.angular);
  }
};

/// For each body. The world's holds all the others, and not itself.
std::vector<Composite> composites_of(const Model& model, const WorldState& state,
                                     const std::vector<Inertia>& inertias,
                                     const std::vector<ExternalWrench>& wrenches = {});

}  // namespace kinescope::dynamics
