#pragma once

#include "kernels/dynamics/model.hpp"

// Moving a configuration. A joint with several coordinates follows a screw, as in Pinocchio.
namespace kinescope::dynamics {

/// Where the velocity `step`, held for unit time, leads from q. Quaternions come out at unit
/// length.
Vector displaced(const Model& model, const Vector& q, const Vector& step);

/// How that answer changes, in its tangent space, for small changes of q and of the step.
Vector displacement_change(const Model& model, const Vector& step, const Vector& of_q,
                           const Vector& of_step);

/// How that change itself changes, as the step changes by `along`.
Vector displacement_bend(const Model& model, const Vector& step, const Vector& of_q,
                         const Vector& of_step, const Vector& along);

/// A step that leads from q toward `goal`: right to first order, and zero only there.
Vector step_toward(const Model& model, const Vector& q, const Vector& goal);

/// The rate of each number of q.
Vector position_rate(const Model& model, const Vector& q, const Vector& v);

/// How that rate changes, for small changes of q's numbers and of v. `step` is the first of those
/// in the tangent space.
Vector position_rate_change(const Model& model, const Vector& q, const Vector& v,
                            const Vector& of_q, const Vector& step, Vector of_v);

}  // namespace kinescope::dynamics
