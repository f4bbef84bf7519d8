#pragma once

namespace kinescope::linalg {

/// How sparse normal equations are solved.
enum class SparseSolver {
  automatic,
  eigen,      ///< Directly, on the CPU.
  cg_csr,     ///< By preconditioned conjugate gradients on cuSPARSE.
  cg_blocks,  ///< The same, on a block-sparse matrix.
  cudss,      ///< Directly, on the GPU.
};

/// How a direct solver orders the unknowns.
enum class Reordering { automatic, natural, minimum_degree, nested_dissection };

}  // namespace kinescope::linalg
