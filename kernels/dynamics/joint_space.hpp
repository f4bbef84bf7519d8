#pragma once

#include "kernels/dynamics/composites.hpp"
#include "kernels/dynamics/matrix.hpp"

namespace kinescope::dynamics {

/// The n×n matrices of a moving robot, a column at a time: hand these to `by_columns`.
///
/// Each entry is one or two dot products of terms that belong to its row's axis and its column's.
/// See Singh, Russell and Wensing, "Efficient analytical derivatives of rigid-body dynamics using
/// spatial vector algebra" (2022).
class JointSpace {
 public:
  JointSpace(const Model& model, const Vector& q, const Vector& v, const Vector& a,
             const std::vector<ExternalWrench>& wrenches = {});

  /// Ṁ − 2C is skew-symmetric.
  Vector coriolis(const Lane& lane) const;

  /// The inverse dynamics' derivatives. Those by position are in the tangent space.
  struct Gradient {
    Vector by_position;
    Vector by_velocity;
  };
  Gradient torque_gradient(const Lane& lane) const;

  const std::vector<AxisState>& axes() const { return state_.axes; }
  /// The second rate of change that the lane's axis would have if it were fixed to its parent.
  Spatial carried_acceleration(const Lane& lane) const;
  Composite carried_by(const Lane& lane) const;

 private:
  /// What a change at one axis does to the bodies that it carries.
  struct Change {
    Spatial acceleration{};
    Vec3 spin{};      ///< Of velocity, which Coriolis forces feel.
    Vec3 turn{};      ///< Of orientation, which external wrenches do not follow.
    Spatial force{};  ///< What that asks of the joints that carry the axis.
  };

  /// How the torque of one axis answers such a change.
  struct Answer {
    Spatial to_acceleration{};
    Vec3 to_spin{};
    Vec3 to_turn{};
  };

  static Change change_of(const Composite& carried, const Spatial& acceleration, const Vec3& spin,
                          const Vec3& turn = {});
  std::vector<Vector> columns(const Lane& lane, const std::vector<Change>& changes) const;

  const Model& model_;
  WorldState state_;
  std::vector<Composite> composites_;
  std::vector<Answer> answers_;
};

}  // namespace kinescope::dynamics
