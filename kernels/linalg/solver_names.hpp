#pragma once

#include <array>
#include <string_view>

#include "kernels/linalg/solver_choice.hpp"

// The words that workspace files and options use.
namespace kinescope::linalg {

inline constexpr std::array sparse_solvers{SparseSolver::automatic, SparseSolver::eigen,
                                           SparseSolver::cg_csr, SparseSolver::cg_blocks,
                                           SparseSolver::cudss};
inline constexpr std::array reorderings{Reordering::automatic, Reordering::natural,
                                        Reordering::minimum_degree, Reordering::nested_dissection};

constexpr std::string_view to_string(SparseSolver solver) {
  return std::array{"auto", "eigen", "cg-csr", "cg-blocks", "cudss"}[static_cast<size_t>(solver)];
}

constexpr std::string_view to_string(Reordering reordering) {
  return std::array{"auto", "natural", "minimum-degree",
                    "nested-dissection"}[static_cast<size_t>(reordering)];
}

}  // namespace kinescope::linalg
