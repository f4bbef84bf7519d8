#include "kernels/simulation/plant.hpp"

#include <cmath>

#include "kernels/dynamics/displacement.hpp"
#include "kernels/dynamics/mass_matrix.hpp"
#include "kernels/simulation/surroundings.hpp"
#include "kernels/trajectory/joint_line.hpp"

namespace kinescope::dynamics {
namespace {

/// Below this speed, a joint's friction acts as a damper.
constexpr double creep = 1e-4;
/// A joint that is past a stop is pushed back no faster than this.
constexpr double most_return = 0.5;

/// Torques, and how fast each falls as its own joint's speed rises.
struct Effort {
  Vector tau;
  Vector slope = Vector(tau.size());
};

/// A floating base has no motor.
Vector only_motors(const Model& model, Vector values) {
  for (const Axis& axis : model.axes) {
    if (model.bodies[axis.body].joint.type == JointType::floating) values[axis.coordinate] = 0;
  }
  return values;
}

State wanted_at(const Plant& plant, const Scalar& time) {
  const Controls& controls = plant.controls;
  if (plant.form.scaling) {
    return joint_line(plant.tree, *plant.form.scaling, controls.start, controls.goal,
                      controls.duration, min(time, controls.duration), controls.duration + 1);
  }
  const Vector mean = add_scaled(controls.velocity, 0.5 * time, controls.acceleration);
  return {displaced(plant.believed, controls.start, scaled(time, mean)),
          add_scaled(controls.velocity, time, controls.acceleration), controls.acceleration};
}

/// Of one coordinate, with its followers'.
struct Losses {
  double damping = 0;
  double friction = 0;

  /// The damping that both come to at a speed.
  Scalar at(const Scalar& speed) const { return damping + friction / max(speed, creep); }
};

std::vector<Losses> losses_of(const Plant& plant) {
  std::vector<Losses> losses(plant.actual.velocity_count);
  for (const Axis& axis : plant.actual.axes) {
    const Joint& joint = plant.actual.bodies[axis.body].joint;
    const double gear = plant.form.has_losses ? std::abs(joint.multiplier()) : 0;
    losses[axis.coordinate].damping += gear * gear * joint.damping;
    losses[axis.coordinate].friction += gear * joint.friction;
  }
  return losses;
}

Effort command(const Plant& plant, const Vector& q, const Vector& v, const Scalar& time) {
  const Model& model = plant.believed;
  const Controls& controls = plant.controls;
  const Drive drive = plant.form.drive;
  const Vector zeros(v.size());
  if (drive == Drive::passive) return {zeros};
  if (drive == Drive::torques) return {plant.given_torques};
  if (drive == Drive::gravity)
    return {only_motors(model, inverse_dynamics(model, q, zeros, zeros))};

  const State wanted = wanted_at(plant, time);
  const Vector error = step_toward(model, q, wanted.q);
  Effort feedback{zeros};
  for (size_t k = 0; k < v.size(); ++k) {
    feedback.slope[k] = plant.gain * controls.damping[k];
    feedback.tau[k] =
        plant.gain * controls.stiffness[k] * error[k] + feedback.slope[k] * (wanted.v[k] - v[k]);
  }
  feedback = {only_motors(model, feedback.tau), only_motors(model, feedback.slope)};
  if (drive == Drive::pd) return feedback;
  const Vector a =
      add_scaled(feedback.tau, plant.form.scaling ? if_negative(time - controls.duration, 1, 0) : 1,
                 only_motors(model, wanted.a));
  Vector tau = inverse_dynamics(model, q, v, a);
  // It makes up for the losses of the motion that it wants.
  const std::vector<Losses> losses = losses_of(plant);
  for (size_t k = 0; k < v.size(); ++k) tau[k] += losses[k].at(abs(wanted.v[k])) * wanted.v[k];
  return {only_motors(model, tau)};
}

Scalar within(const Scalar& x, double most) {
  return std::isinf(most) ? x : max(min(x, most), -most);
}

void saturate(const std::vector<JointBounds>& bounds, Effort& effort) {
  for (size_t k = 0; k < bounds.size(); ++k) {
    if (std::isinf(bounds[k].effort)) continue;
    // A slope that vanished at the limit would let a light link's speed leap from side to side.
    effort.slope[k] =
        effort.slope[k] * (bounds[k].effort / max(abs(effort.tau[k]), bounds[k].effort));
    effort.tau[k] = within(effort.tau[k], bounds[k].effort);
  }
}

/// A stop is a very stiff damper. It acts in a step that would otherwise end beyond it, and holds
/// the joint to the speed that just reaches it.
void add_stops(const Plant& plant, const Vector& q, const Vector& v, Vector& spare, Vector& added) {
  const Controls& controls = plant.controls;
  const Scalar& h = controls.step;
  for (const Body& body : plant.actual.bodies) {
    const Joint& joint = body.joint;
    if (!joint.independent() || joint.velocity_count() != 1) continue;
    const int k = joint.v_index;
    const JointBounds& bounds = plant.form.bounds[k];
    if (std::isinf(bounds.lower) && std::isinf(bounds.upper)) continue;

    // Only the nearer stop matters. Speeds from here on are toward it.
    const Scalar& position = q[joint.q_index];
    const Scalar to_upper = std::min(bounds.upper, 1e20) - position;
    const Scalar to_lower = position - std::max(bounds.lower, -1e20);
    const Scalar way = if_negative(to_upper - to_lower, 1, -1);
    const Scalar reaching = min(to_upper, to_lower) * (1 / h);
    const Scalar allowed = max(reaching, max(0.4 * reaching, -most_return));
    const Scalar speed = way * v[k];
    const Scalar gained = way * spare[k] * h / (controls.free_inertia[k] + added[k]);
    // That forecast ignores the other joints, so it may engage a stop but not release one. A joint
    // that is past a stop is released only when it leaves much faster than it is being pushed.
    const Scalar damping =
        if_negative(min(allowed, 2 * allowed) - speed - max(gained, 0), controls.stop_damping, 0);
    spare[k] += damping * way * (min(allowed, max(speed, 0)) - speed);
    added[k] += h * damping;
  }
}

}  // namespace

Plant::Response Plant::respond(const Vector& q, const Vector& v, const Scalar& time) const {
  Effort motors = command(*this, q, v, time);
  saturate(form.bounds, motors);
  AddedInertia added(actual);
  const BodyForces external =
      feel_surroundings(actual, form, controls, q, v, body_forces(actual, q, wrenches), added);
  Vector spare =
      add_scaled(motors.tau, -1, inverse_dynamics(actual, q, v, Vector(v.size()), external));

  const auto implicit_inertia = [&](size_t k, const Scalar& damping) {
    if (form.integrator == Integrator::euler || damping.is(0)) return controls.step * damping;
    // RK4 keeps its order by taking explicitly as much damping as it is stable with.
    return max(controls.step * damping - 0.5 * controls.free_inertia[k], 0);
  };
  const std::vector<Losses> losses = losses_of(*this);
  const Matrix mass = mass_matrix(actual, q);  // Only joints with friction keep any of it.
  for (size_t k = 0; k < v.size(); ++k) {
    // Friction is taken at the speed that the step would end with if the other joints were locked.
    const Scalar reach =
        controls.step / (mass(k, k) + controls.step * (losses[k].damping + motors.slope[k]));
    const Scalar lost = losses[k].at(abs(v[k] + reach * (spare[k] - losses[k].damping * v[k])) -
                                     reach * losses[k].friction);
    spare[k] += -lost * v[k];
    added.on_coordinates[k] = implicit_inertia(k, lost + motors.slope[k]);
  }
  if (!form.bounds.empty()) add_stops(*this, q, v, spare, added.on_coordinates);

  Response response{InverseMass(actual, q, method, added).solve(spare), motors.tau};
  for (size_t k = 0; k < v.size(); ++k) {
    if (motors.slope[k].is(0)) continue;
    response.tau[k] += -implicit_inertia(k, motors.slope[k]) * response.a[k];
    if (!form.bounds.empty()) response.tau[k] = within(response.tau[k], form.bounds[k].effort);
  }
  return response;
}

}  // namespace kinescope::dynamics
