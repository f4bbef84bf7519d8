#pragma once

#include "kernels/dynamics/joint_space.hpp"
#include "kernels/trace/sheet.hpp"

namespace kinescope::dynamics {

/// The torques' second derivatives, as a sheet with a part for each pair of axes (j, k). A part
/// finds one column: every joint's torque, by j and then by k.
///
/// To the bodies beyond an axis, a change there is only a change in their base's velocity and
/// acceleration, in which their force is quadratic. So each entry is a few dot products. Compare
/// Singh, Russell and Wensing, "On second-order derivatives of rigid-body dynamics" (2024).
class SecondOrder {
 public:
  using Key = trace::Sheet::Key;

  /// Coordinates (j, k) have the place j × `pitch` + k.
  SecondOrder(trace::Function& function, const Model& model, const JointSpace& space, size_t pitch);

  /// A change in the motion of the bodies beyond an axis. Their force is linear in its numbers.
  struct Change {
    Spatial acceleration{};
    Vec3 spin{};
    Moments whirl{};  ///< The product of two spins, which centrifugal forces feel.
    Mat3 turn{};
  };

  /// What makes a column: by axis, a change to the joints that it carries, and a force on those
  /// that carry it.
  struct Column {
    struct Side {
      Change change{};
      Spatial force{};
    };
    std::map<Key, Side> sides{};
    /// Each adds ∂M/∂q, for that axis, times those accelerations.
    std::vector<std::pair<Key, Vector>> weights{};
  };

  Column by_positions();
  Column by_position_and_velocity(Key position, Key velocity);
  Column by_velocities();
  /// Column j of ∂M/∂qₖ.
  Column by_acceleration_and_position();
  /// Columns that are asked for together share their reads.
  std::vector<Vector> torques(std::vector<Column> columns);

  template <class Value>
  Value of(Key axis, const std::vector<Value>& values) {
    return sheet.pick(axis, [&](int k) { return values[k]; });
  }

 private:
  /// What a unit change of one position or velocity does to the base of the bodies beyond it.
  struct Cause {
    Spatial acceleration;
    Spatial velocity;
    Spatial motion{};

    Change alone() const;
    /// The second-order change from this, and from one further out.
    Change before(const Cause& further) const;
    /// What they add to that, in either order.
    Change with(const Cause& other) const;
  };

  bool carries(int axis, int other) const;
  /// Whether `other` is of the same joint, or beyond it.
  Scalar where_carries(Key axis, Key other);
  /// Whether it is beyond it.
  Scalar where_bears(Key axis, Key other);
  Scalar where_moves(Key axis, int row);
  Scalar where_is_borne(Key axis, int row);
  Cause position(Key axis);
  Cause velocity(Key axis);
  /// Adds ∂M/∂q w for an axis, from Σ Sw over the joints that carry it and Σ ISw over the others.
  void add_mass_change(Column& column, Key axis, const Spatial& before, const Spatial& beyond);

  const Model& model_;
  std::vector<std::pair<int, int>> pairs_;
  std::vector<AxisState> axes_;
  std::vector<Spatial> swings_;
  std::vector<Composite> carried_;
  std::vector<Change> answers_;  ///< Each axis's torque for a unit of each number of a change.

 public:
  trace::Sheet sheet;
  const Key first;   ///< j
  const Key second;  ///< k
  const Key outer;   ///< The one nearer the base. Within one joint it is k, which moves first.
  const Key inner;
};

}  // namespace kinescope::dynamics
