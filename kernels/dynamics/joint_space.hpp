#pragma once

#include "kernels/dynamics/composites.hpp"
#include "kernels/dynamics/matrix.hpp"

namespace kinescope::dynamics {

/// The n×n matrices of a state, a column at a time: hand these to `by_columns`.
///
/// Each entry is one or two dot products of terms that belong to its row's axis and its column's.
/// See Singh, Russell and Wensing, "Efficient analytical derivatives of rigid-body dynamics using
/// spatial vector algebra" (2022).
class JointSpace {
 public:
  JointSpace(const Model& model, const Vector& q, const Vector& v, const Vector& a,
             const std::vector<ExternalWrench>& wrenches = {});

  Vector mass(const Lane& lane) const;
  /// Ṁ − 2C is skew-symmetric.
  Vector coriolis(const Lane& lane) const;
  /// The inverse dynamics' derivatives. Those by position are in the tangent space.
  Vector torque_by_position(const Lane& lane) const;
  Vector torque_by_velocity(const Lane& lane) const;

 private:
  /// What a change at one axis does to the bodies that it carries.
  struct Change {
    Spatial acceleration{};
    Vec3 spin{};      ///< Of velocity, which Coriolis forces feel.
    Vec3 turn{};      ///< Of orientation, which external wrenches do not follow.
    Spatial force{};  ///< What all that asks of the joints that carry the axis.
  };

  /// How the torque of one axis answers such a change.
  struct Answer {
    Spatial to_acceleration{};
    Vec3 to_spin{};
    Vec3 to_turn{};
  };

  struct Terms {
    Answer answer;
    Change mass;
    Change coriolis;
    Change position;
    Change velocity;
  };

  static Terms terms_of(const AxisState& axis, const BodyState& parent, const Composite& carried);
  Vector column(const Lane& lane, Change Terms::* matrix) const;

  const Model& model_;
  WorldState state_;
  std::vector<Terms> terms_;
};

/// Both triangles.
Matrix mass_matrix(const Model& model, const Vector& q);

}  // namespace kinescope::dynamics
