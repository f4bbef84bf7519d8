#pragma once

#include "kernels/linalg/solver_names.hpp"
#include "kernels/linalg/sparse_matrix.hpp"
#include "kernels/runtime/kernel_config.hpp"

namespace kinescope::linalg {

constexpr bool needs_gpu(SparseSolver solver) { return solver > SparseSolver::eigen; }
constexpr bool is_iterative(SparseSolver solver) {
  return solver == SparseSolver::cg_csr || solver == SparseSolver::cg_blocks;
}

struct SolveReport {
  /// False if the matrix is not positive definite, or the iterations did not converge.
  bool is_solved = false;
  int iterations = 0;
};

/// Solves systems in one symmetric positive definite matrix, whose values may change between them.
class LinearSolver {
 public:
  virtual ~LinearSolver() = default;

  /// Both vectors are on the matrix's device. It waits for the answer.
  virtual SolveReport solve(const double* b, double* x) = 0;
  /// The unknowns in the order that they are eliminated. Empty for an iterative solver.
  virtual std::vector<int> order() const { return {}; }
};

/// Why a solver cannot run on a device of this machine, with the cure. Empty if it can. It loads
/// the solver's library.
std::string why_unavailable(SparseSolver solver, Device device);

/// The matrix must outlive it, and for cuDSS be CSR. Throws Error if the solver is unavailable.
std::unique_ptr<LinearSolver> make_solver(SparseSolver solver, Reordering reordering,
                                          const SparseMatrix& matrix, const KernelConfig& config);

/// Eigen's sparse Cholesky factorisation, on the CPU wherever the matrix is.
std::unique_ptr<LinearSolver> make_cholesky(const SparseMatrix& matrix, Reordering reordering);

}  // namespace kinescope::linalg
