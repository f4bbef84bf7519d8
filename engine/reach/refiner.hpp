#pragma once

#include "kernels/runtime/registry.hpp"

namespace kinescope {

/// How far a frame is from its target.
struct Miss {
  double distance = 0;
  double angle = 0;  ///< Zero if only the position counts.

  /// Within 0.1 mm and 1 mrad, with room for another program's rounding.
  bool is_reached() const { return distance < 0.99e-4 && angle < 0.99e-3; }
};

/// A 4×4 matrix, row by row, as kernels take it.
std::array<double, 16> matrix_of(const Placement& pose);

/// Brings configurations to the nearby solution, within the subject's stops, on the CPU in f64.
class Refiner {
 public:
  explicit Refiner(const Subject& subject, int threads = 1);

  /// Changes each row of q. With no steps, it only clamps and measures them.
  std::vector<Miss> refine(std::span<const double> poses, std::span<double> q, int most_steps,
                           double turn_weight = 1);
  Miss refine(const Placement& target, std::span<double> q, int most_steps,
              double turn_weight = 1) {
    return refine(matrix_of(target), q, most_steps, turn_weight)[0];
  }

 private:
  std::unique_ptr<Kernel> kernel_;
};

}  // namespace kinescope
