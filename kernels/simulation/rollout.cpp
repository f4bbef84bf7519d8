#include "kernels/simulation/rollout.hpp"

#include <numbers>

#include "kernels/dynamics/displacement.hpp"
#include "kernels/runtime/error.hpp"
#include "kernels/simulation/plant.hpp"
#include "kernels/simulation/runge_kutta.hpp"

namespace kinescope {
namespace {

using namespace dynamics;

/// Velocities first, and then positions by the new velocities.
Phase step_by_euler(const Model& model, const Phase& now, const Vector& a, const Scalar& h) {
  Vector v = add_scaled(now.v, h, a);
  Vector turns = v;
  Vector travels(v.size());
  // A base's linear velocity is in axes that turn. Stepped in those, its speed would grow as it
  // spun.
  const auto is_base = [](const Joint& joint) {
    return joint.type == JointType::floating || joint.type == JointType::planar;
  };
  for (const Body& body : model.bodies) {
    if (!is_base(body.joint)) continue;
    const Spatial before = joint_motion(body.joint, now.v);
    const Spatial after = joint_motion(body.joint, v);
    set_joint_motion(body.joint, {after.linear + h * cross(before.angular, before.linear)},
                     travels);
    set_joint_motion(body.joint, {.angular = after.angular}, turns);
  }
  const Vector q = displaced(model, add_scaled(now.q, h, position_rate(model, now.q, travels)),
                             scaled(h, turns));
  for (const Body& body : model.bodies) {
    if (!is_base(body.joint)) continue;
    const Vec3 travel =
        joint_transform(body.joint, now.q).rotation * joint_motion(body.joint, travels).linear;
    set_joint_motion(body.joint,
                     {joint_transform(body.joint, q).rotation.transposed() * travel,
                      joint_motion(body.joint, v).angular},
                     v);
  }
  return {q, v};
}

Phase step_by_rk4(const Plant& plant, const Phase& now, const Vector& a, const Scalar& time) {
  const Model& model = plant.actual;
  const Scalar& h = plant.controls.step;
  const auto [q, v] = runge_kutta(now, h, [&](size_t stage, const Phase& at) {
    return Phase{position_rate(model, at.q, at.v),
                 stage == 0 ? a : plant.respond(at.q, at.v, time + stage_shares[stage] * h).a};
  });
  return {displaced(model, q, Vector(v.size())), v};
}

/// Negative unless joints turn half a turn in a step, or half a radian more than in the last, or a
/// speed is absurd or no number.
Scalar wildness(const Model& model, const Vector& before, const Vector& v, const Scalar& h) {
  Scalar turning;
  Scalar surging;
  Scalar sliding;
  for (const Axis& axis : model.axes) {
    const Scalar& speed = v[axis.coordinate];
    const Scalar gain = speed - before[axis.coordinate];
    const Scalar gearing = dot(axis.motion.angular, axis.motion.angular);
    turning += gearing * speed * speed;
    surging += gearing * gain * gain;
    sliding += dot(axis.motion.linear, axis.motion.linear) * speed * speed;
  }
  return (turning * (1 / (std::numbers::pi * std::numbers::pi)) + 4 * surging) * (h * h) +
         1e-12 * sliding - 1;
}

void record_rollout(const RolloutForm& form, Recording& it) {
  trace::Function& function = it.function;
  const Tree& tree = it.subject.tree;
  function.repeat();
  const Phase now{it.q, it.rates("v")};
  const Vector torques = form.drive == Drive::torques ? it.rates("tau") : it.zeros;
  const auto own = [&](const char* name, double usual) {
    return form.is_ensemble ? function.input({name})[0] : usual;
  };
  const Scalar payload = own("payload", 0);
  const Scalar gain = own("gain", 1);
  const Scalar was_diverged = own("diverged", 0);

  Controls controls(it.model,
                    function.parameters(rollout_parameters(tree, {.step = it.time_step()})));
  if (!form.is_ensemble && form.integrator == Integrator::rk4) {
    // Nobody has surveyed them, and RK4 needs them to keep its order under damping.
    const Matrix inverse = it.inverse_mass().matrix();
    for (size_t k = 0; k < it.freedoms; ++k) controls.free_inertia[k] = 1 / inverse(k, k);
  }
  Model actual = it.model;
  const auto& [carrier, placement] = actual.links[it.subject.frame];
  actual.bodies[carrier].inertia = actual.bodies[carrier].inertia +
                                   Inertia::of_point(payload, placement * controls.payload_centre);
  std::vector<ExternalWrench> wrenches = it.wrenches();
  if (form.has_tool_wrench) wrenches.push_back({it.subject.frame, controls.tool_wrench});
  const Plant plant{tree, form, controls, it.model, actual, it.method, gain, torques, wrenches};

  const Scalar time = controls.time + function.sample() * controls.step;
  const auto [a, tau] = plant.respond(now.q, now.v, time);
  const Phase next = form.integrator == Integrator::euler
                         ? step_by_euler(actual, now, a, controls.step)
                         : step_by_rk4(plant, now, a, time);
  const Scalar trouble = wildness(actual, now.v, next.v, controls.step) + 2 * was_diverged;
  const auto give = [&](Port port, Vector values, const Vector& otherwise) {
    for (size_t k = 0; k < values.size(); ++k)
      values[k] = if_negative(trouble, values[k], otherwise[k]);
    port.singular_share = 0.5;  // Chaos does to a few rollouts what a singularity does.
    function.output(port, values);
  };
  give(position_port(tree, "q"), next.q, now.q);
  give(velocity_port(tree, "v"), next.v, now.v);
  give({"diverged"}, {0}, {1});
  give(velocity_port(tree, "a"), a, it.zeros);
  give(velocity_port(tree, "effort"), tau, it.zeros);
}

}  // namespace

KernelEntry rollout_entry(const RolloutForm& form) {
  const bool is_euler = form.integrator == Integrator::euler;
  return traced_entry(
      {.name = is_euler ? "rollout" : "rk4-rollout",
       .summary = formatted("The state after many steps{}, with the joints' damping and friction",
                            is_euler ? "" : " of RK4"),
       .needs_inertia = true,
       .inverts_mass = true,
       .error_growth = 1000,
       .number_name = "dt"},
      [form](trace::Function& function, const Subject& subject, const Vector& parameters,
             const Tuning& tuning) {
        if (subject.convention != Convention::pinocchio)
          throw Error("{} has only Pinocchio's convention.", function.name());
        Recording recording(function, subject, parameters, tuning);
        record_rollout(form, recording);
      });
}

}  // namespace kinescope
