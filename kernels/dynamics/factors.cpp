#include "kernels/dynamics/factors.hpp"

namespace kinescope::dynamics {

Factors::Factors(Matrix matrix) : lower_(std::move(matrix)) {
  for (size_t k = lower_.columns; k-- > 0;) {
    lower_(k, k) = 1 / lower_(k, k);
    for (size_t i = k; i-- > 0;) {
      const Scalar ratio = lower_(k, i) * lower_(k, k);
      for (size_t j = 0; j <= i && !ratio.is(0); ++j) lower_(i, j) += -ratio * lower_(k, j);
      lower_(k, i) = ratio;
    }
  }
}

Vector Factors::solve(Vector right_side) const {
  Vector& x = right_side;
  for (size_t i = x.size(); i-- > 0;) {
    for (size_t j = 0; j < i; ++j) x[j] += -lower_(i, j) * x[i];
  }
  for (size_t i = 0; i < x.size(); ++i) {
    x[i] = x[i] * lower_(i, i);
    for (size_t j = 0; j < i; ++j) x[i] += -lower_(i, j) * x[j];
  }
  return x;
}

Matrix Factors::inverse() const {
  // L M⁻¹ = D⁻¹ L⁻ᵀ is upper triangular, so each row follows from the rows above it.
  Matrix inverse{lower_.rows, lower_.columns};
  for (size_t i = 0; i < inverse.columns; ++i) {
    for (size_t j = 0; j <= i; ++j) {
      Scalar sum = j == i ? lower_(i, i) : 0;
      for (size_t k = 0; k < i; ++k) sum += -lower_(i, k) * inverse(k, j);
      inverse(i, j) = inverse(j, i) = sum;
    }
  }
  return inverse;
}

}  // namespace kinescope::dynamics
