#pragma once

#include "kernels/dynamics/spatial_matrix.hpp"

namespace kinescope::dynamics {

/// The articulated body algorithm for a robot at rest, with no mimic joints. Featherstone,
/// table 7.1. It never subtracts one composite inertia from another, so in f32 it is far more
/// accurate than Factors for a heavy robot on a light base.
class ArticulatedInertias {
 public:
  ArticulatedInertias(const Model& model, const Vector& q, const AddedInertia& added);

  /// Turns each column of forces into M⁻¹ forces. They go through each body together.
  void solve(std::span<Vector> columns) const;
  /// Moves every body's terms into one frame, after which a solve needs no transforms.
  void share_frame(const std::vector<Transform>& poses);

 private:
  /// One coordinate of a joint. They are freed one after another, as if they were joints in a row.
  struct Pivot {
    Axis axis;
    Spatial ratios;  ///< U / D
    Scalar inverse;  ///< 1 / D
  };

  struct Step {
    Transform origin;
    Transform joint;
    std::vector<Pivot> pivots;
  };

  const Model& model_;
  std::vector<Step> steps_;  ///< For each body.
  bool shares_frame_ = false;
};

}  // namespace kinescope::dynamics
