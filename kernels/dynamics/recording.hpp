#pragma once

#include "kernels/dynamics/inverse_dynamics.hpp"
#include "kernels/dynamics/inverse_mass.hpp"
#include "kernels/dynamics/traced_entry.hpp"

namespace kinescope::dynamics {

/// A robot kernel as it is being recorded. `q` is its first input, and others follow as they are
/// asked for.
class Recording {
 public:
  Recording(trace::Function& recorded, const Subject& given, const Vector& parameters,
            const Tuning& tuning);

  Vector rates(const char* name) { return function.input(velocity_port(subject.tree, name)); }
  /// Those that the subject has.
  std::vector<ExternalWrench> wrenches();
  BodyForces forces() { return body_forces(model, q, wrenches()); }
  /// Throws Error unless it is positive.
  double time_step() const;
  InverseMass inverse_mass() const { return {model, q, method}; }

  void give_positions(const char* name, Vector values);
  void give(const char* name, const Vector& values) {
    function.output(velocity_port(subject.tree, name), values);
  }
  void give(const char* name, const Matrix& matrix) {
    function.output({name, {matrix.rows, matrix.columns}}, matrix.values);
  }

  trace::Function& function;
  const Subject& subject;
  Method method;
  Model model;
  Vector q;
  size_t freedoms;
  Vector zeros = Vector(freedoms);

 private:
  /// Rotates the numbers of each quaternion, if the subject's convention has w first.
  Vector with_quaternions_rotated(Vector positions, int by) const;
};

/// Completes an entry for an algorithm whose first input is `q`.
KernelEntry recorded_entry(KernelEntry entry, void (*record)(Recording&));

}  // namespace kinescope::dynamics
