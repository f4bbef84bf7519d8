#pragma once

#include "kernels/dynamics/model.hpp"

namespace kinescope::dynamics {

struct BodyState {
  Transform pose{};
  Spatial velocity{};
  Spatial acceleration{};  ///< Spatial, less gravity.
};

struct AxisState {
  Spatial motion{};
  Spatial rate{};     ///< How fast it changes.
  Spatial carried{};  ///< How fast it would change if it were fixed to the parent.
};

/// Every body and axis in one frame at rest, so that quantities add and multiply with no
/// transforms. What a caller does not use is pruned from its program.
struct WorldState {
  /// The frame is where body `anchor` is at this instant.
  WorldState(const Model& model, const Vector& q, const Vector& v, const Vector& a, int anchor);

  std::vector<BodyState> bodies;
  std::vector<AxisState> axes;
};

/// A body in the middle of the robot. In its frame lever arms are short, which keeps digits in f32,
/// and many numbers nearby are zero.
int central_body(const Model& model);

}  // namespace kinescope::dynamics
