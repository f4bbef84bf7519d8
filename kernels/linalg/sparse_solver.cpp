#include "kernels/linalg/sparse_solver.hpp"

#include "kernels/linalg/conjugate_gradients.hpp"
#include "kernels/linalg/cudss.hpp"
#include "kernels/linalg/cusparse.hpp"

namespace kinescope::linalg {

std::string why_unavailable(SparseSolver solver, Device device) {
  if (!needs_gpu(solver)) return "";
  const auto because = [&](std::string_view cause) {
    return formatted("The {} solver cannot run. {} The eigen solver runs anywhere.",
                     to_string(solver), cause);
  };
  if (device == Device::cpu) {
    return because("It needs a GPU. " +
                   (cuda_info().usable() ? "The CPU was chosen." : cuda_info().problem));
  }
  try {
    is_iterative(solver) ? cusparse() : cudss();
    return "";
  } catch (const Error& error) {
    return because(error.what());
  }
}

std::unique_ptr<LinearSolver> make_solver(SparseSolver solver, Reordering reordering,
                                          const SparseMatrix& matrix, const KernelConfig& config) {
  if (const std::string why = why_unavailable(solver, matrix.stream().device()); !why.empty())
    throw Error("{}", why);
  if (solver == SparseSolver::cudss) return make_cudss_solver(matrix, reordering);
  if (!is_iterative(solver)) return make_cholesky(matrix, reordering);
  const auto described = std::make_shared<CusparseMatrix>(matrix);
  return std::make_unique<ConjugateGradients>(
      matrix, config, std::bind_front(&CusparseMatrix::multiply, described));
}

}  // namespace kinescope::linalg
