#include "kernels/linalg/dense.hpp"

#include <Eigen/Cholesky>
#include <Eigen/Eigenvalues>

#include "kernels/runtime/error.hpp"

namespace kinescope::linalg {
namespace {

using Eigen::Map;
using Eigen::MatrixXd;
using Eigen::VectorXd;

Map<MatrixXd> view(Dense& matrix) {
  return Map<MatrixXd>(matrix.values.data(), matrix.rows, matrix.columns);
}

Map<const MatrixXd> view(const Dense& matrix) {
  return Map<const MatrixXd>(matrix.values.data(), matrix.rows, matrix.columns);
}

Dense dense_of(const MatrixXd& matrix) {
  return {static_cast<size_t>(matrix.rows()),
          static_cast<size_t>(matrix.cols()),
          {matrix.data(), matrix.data() + matrix.size()}};
}

}  // namespace

Dense Dense::identity(size_t size) {
  Dense matrix{size, size};
  for (size_t k = 0; k < size; ++k) matrix(k, k) = 1;
  return matrix;
}

Dense Dense::transposed() const {
  Dense turned{columns, rows};
  view(turned) = view(*this).transpose();
  return turned;
}

Dense Dense::part(std::span<const size_t> some_rows, std::span<const size_t> some_columns) const {
  Dense taken{some_rows.size(), some_columns.size()};
  for (size_t j = 0; j < taken.columns; ++j) {
    for (size_t i = 0; i < taken.rows; ++i) taken(i, j) = (*this)(some_rows[i], some_columns[j]);
  }
  return taken;
}

double Dense::trace() const { return view(*this).trace(); }

Dense operator+(Dense a, const Dense& b) {
  view(a) += view(b);
  return a;
}

Dense operator-(Dense a, const Dense& b) {
  view(a) -= view(b);
  return a;
}

Dense operator*(double factor, Dense matrix) {
  view(matrix) *= factor;
  return matrix;
}

Dense operator*(const Dense& a, const Dense& b) {
  Dense product{a.rows, b.columns};
  view(product).noalias() = view(a) * view(b);
  return product;
}

double dot(const Dense& a, const Dense& b) { return view(a).cwiseProduct(view(b)).sum(); }

Dense mapped(const Dense& map, const Dense& symmetric) {
  return map * symmetric * map.transposed();
}

void add_square(Dense& sum, const Dense& factor) {
  view(sum).selfadjointView<Eigen::Lower>().rankUpdate(view(factor));
}

void multiply(const double* matrix, size_t pitch, std::span<const double> x, std::span<double> y) {
  const Map<const MatrixXd, 0, Eigen::OuterStride<>> strided(matrix, y.size(), x.size(),
                                                             Eigen::OuterStride<>(pitch));
  Map<VectorXd>(y.data(), y.size()).noalias() = strided * Map<const VectorXd>(x.data(), x.size());
}

std::optional<Dense> solve(const Dense& symmetric, const Dense& right) {
  const Eigen::LLT<MatrixXd> factors(view(symmetric));
  if (factors.info() != Eigen::Success) return std::nullopt;
  return dense_of(factors.solve(view(right)));
}

Dense whitening(const Dense& symmetric) {
  const Eigen::LLT<MatrixXd> factors(view(symmetric));
  if (factors.info() != Eigen::Success) throw Error("A matrix is not positive definite.");
  MatrixXd inverse = MatrixXd::Identity(symmetric.rows, symmetric.rows);
  factors.matrixL().solveInPlace(inverse);
  return dense_of(inverse);
}

Dense Spectrum::with(const std::function<double(double)>& function) const {
  Dense scaled = vectors;
  for (size_t k = 0; k < values.size(); ++k) view(scaled).col(k) *= function(values[k]);
  return scaled * vectors.transposed();
}

Spectrum spectrum_of(const Dense& symmetric) {
  const Eigen::SelfAdjointEigenSolver<MatrixXd> solver(view(symmetric));
  if (solver.info() != Eigen::Success) throw Error("A matrix's eigenvalues could not be found.");
  const VectorXd& values = solver.eigenvalues();
  return {{values.data(), values.data() + values.size()}, dense_of(solver.eigenvectors())};
}

}  // namespace kinescope::linalg
