#pragma once

#include "kernels/linalg/loops.hpp"
#include "kernels/linalg/sparse_solver.hpp"

namespace kinescope::linalg {

/// Conjugate gradients, preconditioned by a factorisation of the matrix's band. A smoothness term's
/// condition number grows as the fourth power of the knots, which its diagonal blocks alone would
/// not mend.
class ConjugateGradients final : public LinearSolver {
 public:
  /// Queues y = A x.
  using Product = std::function<void(const double* x, double* y)>;

  ConjugateGradients(const SparseMatrix& matrix, const KernelConfig& config, Product multiply);

  static CompileRequest cuda_source();

  SolveReport solve(const double* b, double* x) override;

  /// Of the preconditioned residual's norm, as a share of what it was at first.
  double tolerance = 1e-10;
  int most_iterations = 200;

 private:
  void factorise_band();
  /// From `residual_` to `guess_`.
  void precondition();

  const SparseMatrix& matrix_;
  Product multiply_;
  int node_size_, nodes_;
  TypedBuffer<double> blocks_, residual_, guess_, direction_, image_;
  Loops loops_;
};

}  // namespace kinescope::linalg
