#include "kernels/dynamics/entries.hpp"

#include <algorithm>
#include <array>
#include <numbers>

#include "kernels/dynamics/articulated.hpp"
#include "kernels/dynamics/inverse_dynamics.hpp"
#include "kernels/dynamics/jacobian.hpp"
#include "kernels/dynamics/kinematics.hpp"
#include "kernels/dynamics/mass_matrix.hpp"
#include "kernels/dynamics/momentum.hpp"
#include "kernels/dynamics/traced_entry.hpp"
#include "kernels/runtime/error.hpp"

namespace kinescope {
namespace {

using namespace dynamics;

/// A kernel as it is being recorded. `q` is its first input, and others follow as they are asked
/// for.
struct Recording {
  trace::Function& function;
  const Subject& subject;
  Model model;
  Vector q = function.input(position_port(subject.tree, "q"));
  Vector zeros = Vector(model.velocity_count);

  Vector rates(const char* name) { return function.input(velocity_port(subject.tree, name)); }

  std::optional<ExternalWrench> wrench() {
    if (!subject.has_wrench) return std::nullopt;
    const Vector values = function.input({"wrench", {6}});
    return ExternalWrench{subject.frame, {Vec3::from(values, 0), Vec3::from(values, 3)}};
  }

  void give(const char* name, const Vector& values) {
    function.output(velocity_port(subject.tree, name), values);
  }

  void give(const char* name, size_t rows, const Matrix& matrix) {
    function.output({name, {rows, matrix.columns}}, matrix.values);
  }

  /// For kernels whose code grows as its square or cube.
  size_t bounded_freedoms() const {
    constexpr int most = 128;
    if (model.velocity_count > most) {
      throw Error("{} takes robots of up to {} degrees of freedom, and this has {}.",
                  function.name(), most, model.velocity_count);
    }
    return model.velocity_count;
  }
};

/// Gives `use` a way to apply the mass matrix's inverse. Factors take less work for an arm, and
/// only they can follow mimic joints.
template <class Use>
void with_inverse_mass(const Recording& it, const Use& use) {
  constexpr size_t most_for_an_arm = 10;
  const size_t freedoms = it.bounded_freedoms();
  const MassFactors factors(it.model, it.q);  // It also refuses joints that move no mass.
  const auto& bodies = it.model.bodies;
  const bool has_mimic =
      std::ranges::any_of(bodies, [](const Body& body) { return body.joint.mimic.has_value(); });
  const bool has_base =
      std::ranges::any_of(bodies, [](const Body& body) { return body.joint.velocity_count() > 1; });
  if (has_mimic || (freedoms <= most_for_an_arm && !has_base)) return use(factors);
  use(ArticulatedInertias(it.model, it.q));
}

/// Sums about the world's origin lose digits in f32, and an inverse loses more.
enum class Needs { geometry, inertia, world_inertia, inverse_inertia };

KernelEntry entry(const char* name, const char* summary, Needs needs, void (*record)(Recording&)) {
  return traced_entry(
      {.name = name,
       .summary = summary,
       .needs_inertia = needs != Needs::geometry,
       .inverts_mass = needs == Needs::inverse_inertia,
       .error_growth = std::array{1.0, 1.0, 10.0, 100.0}[static_cast<size_t>(needs)]},
      [record](trace::Function& function, const Subject& subject, const Vector& parameters) {
        Recording recording{function, subject, build_model(subject.tree, parameters)};
        record(recording);
      });
}

void record_pose(Recording& it) {
  Vector pose;
  append_matrix(pose, link_pose(it.model, it.q, it.subject.frame));
  it.function.output({"pose", {4, 4}}, pose);
}

void record_link_poses(Recording& it) {
  Vector poses;
  for (const Transform& pose : link_poses(it.model, it.q)) append_matrix(poses, pose);
  it.function.output({"poses", {it.model.links.size(), 4, 4}}, poses);
}

void record_jacobian(Recording& it) {
  it.give("J", 6, jacobian(it.model, it.q, it.zeros, it.subject.frame).value);
}

void record_jacobian_rate(Recording& it) {
  it.give("dJ", 6, jacobian(it.model, it.q, it.rates("v"), it.subject.frame).rate);
}

void record_inverse_dynamics(Recording& it) {
  const Vector v = it.rates("v");
  const Vector a = it.rates("a");
  it.give("tau", inverse_dynamics(it.model, it.q, v, a, it.wrench()));
}

void record_forward_dynamics(Recording& it) {
  const Vector v = it.rates("v");
  Vector spare = it.rates("tau");
  const Vector bias = inverse_dynamics(it.model, it.q, v, it.zeros, it.wrench());
  for (size_t k = 0; k < spare.size(); ++k) spare[k] += -bias[k];
  with_inverse_mass(it, [&](const auto& mass) { it.give("a", mass.solve(spare)); });
}

void record_gravity(Recording& it) {
  it.give("tau", inverse_dynamics(it.model, it.q, it.zeros, it.zeros, it.wrench()));
}

void record_nonlinear_effects(Recording& it) {
  const Vector v = it.rates("v");
  it.give("tau", inverse_dynamics(it.model, it.q, v, it.zeros, it.wrench()));
}

void record_mass_matrix(Recording& it) {
  const size_t rows = it.bounded_freedoms();
  it.give("M", rows, mass_matrix(it.model, it.q));
}

void record_inverse_mass_matrix(Recording& it) {
  with_inverse_mass(
      it, [&](const auto& mass) { it.give("Minv", it.model.velocity_count, mass.inverse()); });
}

void record_coriolis(Recording& it) {
  const size_t rows = it.bounded_freedoms();
  it.give("C", rows, coriolis_matrix(it.model, it.q, it.rates("v")));
}

void record_energy(Recording& it) {
  const auto [kinetic, potential] = energy(it.model, it.q, it.rates("v"));
  it.function.output({"kinetic"}, {kinetic});
  it.function.output({"potential"}, {potential});
}

void record_centroidal(Recording& it) {
  const auto [centre, momentum, momentum_rate] = centroidal(it.model, it.q, it.rates("v"));
  it.function.output({"com", {3}}, {centre.x, centre.y, centre.z});
  it.give("Ag", 6, momentum);
  it.give("dAg", 6, momentum_rate);
}

}  // namespace

Port position_port(const Tree& tree, std::string name) {
  return {.name = std::move(name),
          .shape = {static_cast<size_t>(tree.position_count)},
          .space = Space::positions,
          .low = -std::numbers::pi,
          .high = std::numbers::pi};
}

Port velocity_port(const Tree& tree, std::string name) {
  return {.name = std::move(name),
          .shape = {static_cast<size_t>(tree.velocity_count)},
          .space = Space::velocities};
}

std::vector<KernelEntry> dynamics_entries() {
  using enum Needs;
  return {
      entry("pose", "One link's frame in the world", geometry, record_pose),
      entry("link-poses", "Every link's frame in the world", geometry, record_link_poses),
      entry("jacobian", "One link's velocity for each joint's", geometry, record_jacobian),
      entry("jacobian-rate", "The Jacobian's rate of change", geometry, record_jacobian_rate),
      entry("inverse-dynamics", "Joint torques that give the accelerations", inertia,
            record_inverse_dynamics),
      entry("forward-dynamics", "Accelerations that the torques give", inverse_inertia,
            record_forward_dynamics),
      entry("gravity", "Torques that hold the robot still", inertia, record_gravity),
      entry("nonlinear-effects", "Torques that give no acceleration", inertia,
            record_nonlinear_effects),
      entry("mass-matrix", "The inertia in joint space", inertia, record_mass_matrix),
      entry("mass-matrix-inverse", "The mass matrix's inverse", inverse_inertia,
            record_inverse_mass_matrix),
      entry("coriolis", "The Coriolis and centrifugal matrix", world_inertia, record_coriolis),
      entry("energy", "Kinetic and potential energy", inertia, record_energy),
      entry("centroidal", "The centre of mass, the momentum matrix and its rate", world_inertia,
            record_centroidal),
  };
}

}  // namespace kinescope
