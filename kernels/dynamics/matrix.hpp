#pragma once

#include "kernels/dynamics/model.hpp"

namespace kinescope::dynamics {

/// Traced numbers, row by row. Its zeros cost nothing, so dense loops over it give sparse code.
struct Matrix {
  size_t rows;
  size_t columns;
  Vector values = Vector(rows * columns);

  Scalar& operator()(size_t row, size_t column) { return values[row * columns + column]; }
  const Scalar& operator()(size_t row, size_t column) const {
    return values[row * columns + column];
  }

  Matrix some_rows(size_t first, size_t count) const {
    return {count,
            columns,
            {values.begin() + first * columns, values.begin() + (first + count) * columns}};
  }

  void add_to_column(size_t column, std::span<const Scalar> numbers) {
    for (size_t row = 0; row < rows; ++row) (*this)(row, column) += numbers[row];
  }

  /// Makes it exactly symmetric, which also leaves the lower triangle's work to be pruned.
  Matrix with_upper_mirrored() && {
    for (size_t row = 0; row < rows; ++row) {
      for (size_t column = 0; column < row; ++column) (*this)(row, column) = (*this)(column, row);
    }
    return std::move(*this);
  }
};

/// The linear numbers first.
inline Vector parts_of(const Spatial& spatial) {
  const auto& [linear, angular] = spatial;
  return {linear.x, linear.y, linear.z, angular.x, angular.y, angular.z};
}

/// A column for each coordinate, from what `column(lane)` gives for each of the model's axes.
/// A follower's is added to its leader's.
template <class Column>
Matrix by_columns(const Model& model, size_t rows, const Column& column) {
  const std::vector<Vector> columns = spread(model.team, model.axes.size(), column);
  Matrix matrix{rows, static_cast<size_t>(model.velocity_count)};
  for (size_t k = 0; k < columns.size(); ++k)
    matrix.add_to_column(model.axes[k].coordinate, columns[k]);
  return matrix;
}

}  // namespace kinescope::dynamics
