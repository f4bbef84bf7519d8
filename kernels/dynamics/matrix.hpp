#pragma once

#include "kernels/dynamics/algebra.hpp"

namespace kinescope::dynamics {

/// Traced numbers, row by row. Its zeros cost nothing, so dense loops over it give sparse code.
struct Matrix {
  size_t columns;
  Vector values;

  Matrix(size_t row_count, size_t column_count)
      : columns(column_count), values(row_count * column_count) {}

  Scalar& operator()(size_t row, size_t column) { return values[row * columns + column]; }
  const Scalar& operator()(size_t row, size_t column) const {
    return values[row * columns + column];
  }

  /// For a matrix of six rows, the linear ones first.
  void add_to_column(size_t column, const Spatial& spatial) {
    const auto& [linear, angular] = spatial;
    size_t row = 0;
    for (const Scalar& part : {linear.x, linear.y, linear.z, angular.x, angular.y, angular.z}) {
      (*this)(row++, column) += part;
    }
  }
};

}  // namespace kinescope::dynamics
