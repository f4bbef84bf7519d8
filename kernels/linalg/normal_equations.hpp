#pragma once

#include "kernels/linalg/loops.hpp"
#include "kernels/linalg/sparse_matrix.hpp"

namespace kinescope::linalg {

/// (JᵀJ + damping · I) step = −Jᵀr for a chain's factors, assembled on their device.
class NormalEquations {
 public:
  /// The kinds must outlive it. CSR stores only what can be other than zero. Otherwise there is a
  /// tile for each pair of knots that share a factor.
  NormalEquations(const Stream& stream, const KernelConfig& config,
                  std::span<const JacobianBlocks> kinds, bool is_csr);

  static CompileRequest cuda_source();

  /// From the blocks as they are now, with no damping.
  void assemble();
  /// In place of any earlier damping.
  void damp(double damping);
  /// How much the sum of squares would fall after the step that solves it, if all were linear.
  double expected_fall(const double* step, double damping);
  /// The sum of one kind's squared residuals.
  double cost_of(const JacobianBlocks& kind);

  const SparseMatrix& matrix() const { return matrix_; }
  /// −Jᵀr.
  const TypedBuffer<double>& downhill() const { return downhill_; }

 private:
  std::span<const JacobianBlocks> kinds_;
  SparseMatrix matrix_;
  TypedBuffer<double> diagonal_, downhill_;
  TypedBuffer<int> diagonal_places_;
  Loops loops_;
};

}  // namespace kinescope::linalg
