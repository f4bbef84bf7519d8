#include "kernels/dynamics/entries.hpp"

#include <set>

#include "kernels/dynamics/displacement.hpp"
#include "kernels/dynamics/forward.hpp"
#include "kernels/dynamics/hessians.hpp"
#include "kernels/dynamics/jacobian.hpp"
#include "kernels/dynamics/kinematics.hpp"
#include "kernels/dynamics/mass_matrix.hpp"
#include "kernels/dynamics/momentum.hpp"
#include "kernels/dynamics/recording.hpp"
#include "kernels/dynamics/regressor.hpp"
#include "kernels/dynamics/sheet_entry.hpp"
#include "kernels/runtime/error.hpp"

namespace kinescope {
namespace {

using namespace dynamics;

void record_pose(Recording& it) {
  Vector pose;
  append_matrix(pose, link_poses(it.model, it.q)[it.subject.frame]);
  it.function.output({"pose", {4, 4}}, pose);
}

void record_position(Recording& it) {
  const auto [x, y, z] = link_poses(it.model, it.q)[it.subject.frame].translation;
  it.function.output({"position", {3}}, {x, y, z});
}

void record_link_poses(Recording& it) {
  Vector poses;
  for (const Transform& pose : link_poses(it.model, it.q)) append_matrix(poses, pose);
  it.function.output({"poses", {it.model.links.size(), 4, 4}}, poses);
}

void record_jacobian(Recording& it) {
  it.give("J", jacobian(it.model, it.q, it.zeros, it.subject.frame).value);
}

void record_jacobian_rate(Recording& it) {
  it.give("dJ", jacobian(it.model, it.q, it.rates("v"), it.subject.frame).rate);
}

void record_pose_hessian(Recording& it) {
  it.function.output({"H", {6, it.freedoms, it.freedoms}},
                     pose_hessian(it.model, it.q, it.subject.frame).values);
}

void record_inverse_dynamics(Recording& it) {
  const Vector v = it.rates("v");
  const Vector a = it.rates("a");
  it.give("tau", inverse_dynamics(it.model, it.q, v, a, it.forces()));
}

void record_gravity(Recording& it) {
  it.give("tau", inverse_dynamics(it.model, it.q, it.zeros, it.zeros, it.forces()));
}

void record_nonlinear_effects(Recording& it) {
  const Vector v = it.rates("v");
  it.give("tau", inverse_dynamics(it.model, it.q, v, it.zeros, it.forces()));
}

void record_mass_matrix(Recording& it) { it.give("M", mass_matrix(it.model, it.q)); }
void record_inverse_mass_matrix(Recording& it) { it.give("Minv", it.inverse_mass().matrix()); }

void record_coriolis(Recording& it) {
  const JointSpace space(it.model, it.q, it.rates("v"), it.zeros);
  it.give("C", by_columns(it.model, it.freedoms,
                          [&](const Lane& lane) { return space.coriolis(lane); }));
}

void record_energy(Recording& it) {
  const auto [kinetic, potential] = energy(it.model, it.q, it.rates("v"));
  it.function.output({"kinetic"}, {kinetic});
  it.function.output({"potential"}, {potential});
}

void record_centroidal(Recording& it) {
  const auto [centre, momentum, momentum_rate] = centroidal(it.model, it.q, it.rates("v"));
  it.function.output({"com", {3}}, {centre.x, centre.y, centre.z});
  it.give("Ag", momentum);
  it.give("dAg", momentum_rate);
}

void record_operational_inertia(Recording& it) {
  std::set<int> coordinates;
  for (const Axis& axis : it.model.axes) {
    if (it.model.carries(axis.body, it.model.links[it.subject.frame].body))
      coordinates.insert(axis.coordinate);
  }
  if (coordinates.size() < 6) {
    throw Error(
        "An operational inertia needs a frame that 6 degrees of freedom move, and {} has {}. "
        "Choose another --frame.",
        it.subject.tree.links[it.subject.frame].name, coordinates.size());
  }
  it.function.output(
      {.name = "Lambda", .shape = {6, 6}, .singular_share = 0.5},
      operational_inertia(it.model, it.inverse_mass(), it.q, it.subject.frame).values);
}

void record_regressor(Recording& it) {
  const Vector v = it.rates("v");
  it.give("Y", regressor(it.model, it.q, v, it.rates("a")));
}

void record_inverse_dynamics_gradient(Recording& it) {
  const Vector v = it.rates("v");
  const Vector a = it.rates("a");
  const JointSpace space(it.model, it.q, v, a, it.wrenches());
  const Matrix both = by_columns(it.model, 2 * it.freedoms, [&](const Lane& lane) {
    const auto [by_position, by_velocity] = space.torque_gradient(lane);
    return joined({by_position, by_velocity});
  });
  it.give("dtau_dq", both.some_rows(0, it.freedoms));
  it.give("dtau_dv", both.some_rows(it.freedoms, it.freedoms));
}

void record_forward_dynamics(Recording& it) { it.give("a", Forward{it}.a); }

void record_forward_dynamics_gradient(Recording& it) {
  ForwardGradient forward(it);
  const Matrix both = by_columns(it.model, 2 * it.freedoms, [&](const Lane& lane) {
    const auto [by_position, by_velocity] = forward.columns(lane);
    return joined({by_position, by_velocity});
  });
  it.give("da_dq", both.some_rows(0, it.freedoms));
  it.give("da_dv", both.some_rows(it.freedoms, it.freedoms));
  it.give("da_dtau", forward.mass.matrix());
}

void record_parameter_gradient(Recording& it) {
  Forward forward{it};
  forward.mass.prepare_for_columns();
  it.give("da_dpi", regressor(it.model, it.q, forward.v, forward.a, [&](const Vector& column) {
            return forward.mass.solve(scaled(-1, column));
          }));
}

void record_step(Recording& it) {
  const Forward forward{it};
  const Scalar dt = it.function.parameters(std::array{it.time_step()})[0];
  const Vector v = add_scaled(forward.v, dt, forward.a);
  it.give_positions("q", displaced(it.model, it.q, scaled(dt, v)));
  it.give("v", v);
}

void record_step_gradient(Recording& it) {
  const ForwardGradient forward(it);
  const Scalar dt = it.function.parameters(std::array{it.time_step()})[0];
  const Vector step = scaled(dt, add_scaled(forward.v, dt, forward.a));
  const auto next_state = [&](const Vector& of_q, const Vector& of_v, const Vector& of_a) {
    const Vector of_next_v = add_scaled(of_v, dt, of_a);
    return joined({displacement_change(it.model, step, of_q, scaled(dt, of_next_v)), of_next_v});
  };
  const size_t n = it.freedoms;
  const Matrix all = by_columns(it.model, 6 * n, [&](const Lane& lane) {
    const Vector unit = it.model.unit(lane);
    const auto [by_position, by_velocity] = forward.columns(lane);
    return joined({next_state(unit, it.zeros, by_position), next_state(it.zeros, unit, by_velocity),
                   next_state(it.zeros, it.zeros, forward.mass.solve(unit))});
  });
  Matrix by_state{2 * n, 2 * n};
  for (size_t row = 0; row < 2 * n; ++row) {
    for (size_t column = 0; column < 2 * n; ++column)
      by_state(row, column) = all(column / n * 2 * n + row, column % n);
  }
  it.give("A", by_state);
  it.give("B", all.some_rows(4 * n, 2 * n));
}

KernelEntry entry(KernelEntry kind, const char* name, const char* summary,
                  void (*record)(Recording&)) {
  kind.name = name;
  kind.summary = summary;
  return recorded_entry(std::move(kind), record);
}

KernelEntry entry(KernelEntry kind, const char* name, const char* summary,
                  trace::Sheet (*record)(Recording&)) {
  kind.name = name;
  kind.summary = summary;
  return sheet_entry(std::move(kind), record);
}

}  // namespace

std::vector<KernelEntry> dynamics_entries() {
  const KernelEntry geometry;
  const KernelEntry linear{.needs_inertia = true};
  const KernelEntry square{.needs_inertia = true, .is_square = true, .error_growth = 10};
  const KernelEntry inverting{.needs_inertia = true, .inverts_mass = true, .error_growth = 100};
  KernelEntry stepping = inverting;
  stepping.number_name = "dt";
  return {
      entry(geometry, "pose", "One link's frame in the world", record_pose),
      entry(geometry, "position", "One link's origin in the world", record_position),
      entry(geometry, "link-poses", "Every link's frame in the world", record_link_poses),
      entry(geometry, "jacobian", "One link's velocity for each joint's", record_jacobian),
      entry(geometry, "jacobian-rate", "The Jacobian's rate of change", record_jacobian_rate),
      entry({.is_square = true}, "pose-hessian", "The Jacobian's derivatives", record_pose_hessian),
      entry(linear, "inverse-dynamics", "Joint torques that give the accelerations",
            record_inverse_dynamics),
      entry(inverting, "forward-dynamics", "Accelerations that the torques give",
            record_forward_dynamics),
      entry(linear, "gravity", "Torques that hold the robot still", record_gravity),
      entry(linear, "nonlinear-effects", "Torques that give no acceleration",
            record_nonlinear_effects),
      entry(square, "mass-matrix", "The inertia in joint space", record_mass_matrix),
      entry(inverting, "mass-matrix-inverse", "The mass matrix's inverse",
            record_inverse_mass_matrix),
      entry(square, "coriolis", "The Coriolis and centrifugal matrix", record_coriolis),
      entry(linear, "energy", "Kinetic and potential energy", record_energy),
      entry({.needs_inertia = true, .error_growth = 10}, "centroidal",
            "The centre of mass, the momentum matrix and its rate", record_centroidal),
      entry(inverting, "operational-inertia", "The inertia that a wrench on one link meets",
            record_operational_inertia),
      entry(square, "inverse-dynamics-gradient", "The torques' derivatives",
            record_inverse_dynamics_gradient),
      entry(inverting, "forward-dynamics-gradient", "The accelerations' derivatives",
            record_forward_dynamics_gradient),
      entry(square, "inverse-dynamics-hessian", "The torques' second derivatives",
            inverse_dynamics_hessian),
      entry(inverting, "forward-dynamics-hessian", "The accelerations' second derivatives",
            forward_dynamics_hessian),
      entry({.is_square = true, .error_growth = 10}, "regressor",
            "The torques for each inertial parameter", record_regressor),
      entry(inverting, "forward-dynamics-parameter-gradient",
            "The accelerations' derivatives by each inertial parameter", record_parameter_gradient),
      entry(stepping, "step", "The state after one step of semi-implicit Euler", record_step),
      entry(stepping, "step-gradient", "That step's derivatives", record_step_gradient),
      entry(stepping, "step-hessian", "That step's second derivatives", step_hessian),
  };
}

}  // namespace kinescope
