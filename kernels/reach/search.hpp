#pragma once

#include "kernels/dynamics/model.hpp"
#include "kernels/dynamics/traced_entry.hpp"

namespace kinescope::dynamics {

/// Inverse kinematics from many seeds. It gives `q`, and `success` as 1 or 0. Of the solutions that
/// it finds, q is the nearest to the current one; with none, it is the guess that came closest.
void record_search(trace::Function& function, const Subject& subject, const Model& model,
                   const Vector& q, const Transform& target);

}  // namespace kinescope::dynamics
