#pragma once

#include "kernels/control/back_ends.hpp"
#include "kernels/runtime/typed_buffer.hpp"

namespace kinescope::control {

/// iLQR or DDP on several guesses at once, in f64. Between iterations only their standings leave
/// the device.
class Ilqr {
 public:
  /// Compiles all that it needs. Throws Error, before that, if the guesses would not fit in memory.
  Ilqr(const Task& task, size_t guesses, KernelConfig config);

  /// Each guess needs one. Its first knot is the start, and the rest need not obey the dynamics.
  void set(size_t guess, const Knots& knots);
  /// After an iteration they do obey them.
  Knots knots(size_t guess) const;

  /// Improves each guess that is still going.
  void iterate();
  std::span<const Standing> standings() const { return standings_; }

 private:
  using Numbers = TypedBuffer<double>;

  Numbers numbers(size_t count) const;
  void iterate(size_t first, size_t count);

  Sizes sizes_;
  size_t knots_;
  double step_;
  size_t chunk_;  ///< Guesses whose derivatives are held at once.
  Stream stream_;
  std::vector<Standing> standings_;
  TypedBuffer<Standing> device_standings_;
  Numbers q_, v_, a_, tau_, stages_, scales_;
  Numbers by_state_, by_torque_, second_, derivatives_, gains_, tried_, room_;
  std::unique_ptr<Kernel> gradient_, hessian_, cost_;
  std::unique_ptr<Passes> passes_;
};

}  // namespace kinescope::control
