#pragma once

#include <functional>
#include <optional>
#include <span>
#include <vector>

// Dense matrices on the host. Eigen does the work, and is kept out of headers as it is slow to
// compile.
namespace kinescope::linalg {

struct Dense {
  size_t rows = 0;
  size_t columns = 1;
  std::vector<double> values = std::vector<double>(rows * columns);  ///< Column after column.

  static Dense identity(size_t size);

  double& operator()(size_t row, size_t column = 0) { return values[column * rows + row]; }
  double operator()(size_t row, size_t column = 0) const { return values[column * rows + row]; }

  Dense transposed() const;
  Dense part(std::span<const size_t> some_rows, std::span<const size_t> some_columns) const;
  double trace() const;
};

Dense operator+(Dense a, const Dense& b);
Dense operator-(Dense a, const Dense& b);
Dense operator*(double factor, Dense matrix);
Dense operator*(const Dense& a, const Dense& b);
/// The sum of the products of matching entries.
double dot(const Dense& a, const Dense& b);
/// map · symmetric · mapᵀ
Dense mapped(const Dense& map, const Dense& symmetric);

/// Adds `factor` · `factor`ᵀ to the lower triangle of `sum`.
void add_square(Dense& sum, const Dense& factor);
/// y = A x, for a matrix A whose columns lie `pitch` numbers apart.
void multiply(const double* matrix, size_t pitch, std::span<const double> x, std::span<double> y);

/// None unless the matrix is positive definite.
std::optional<Dense> solve(const Dense& symmetric, const Dense& right);
/// The lower triangular W for which W · symmetric · Wᵀ is the identity. Throws Error if none is.
Dense whitening(const Dense& symmetric);

struct Spectrum {
  std::vector<double> values;  ///< Rising.
  Dense vectors;               ///< A column for each.

  /// The matrix that has these vectors, and the function of each value.
  Dense with(const std::function<double(double)>& function) const;
};

Spectrum spectrum_of(const Dense& symmetric);

}  // namespace kinescope::linalg
