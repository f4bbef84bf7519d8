#pragma once

#include "kernels/linalg/nvidia_library.hpp"
#include "kernels/linalg/sparse_solver.hpp"

namespace kinescope::linalg {

/// Throws Error unless it is version 0.7, whose interface is declared here.
const NvidiaLibrary& cudss();

/// Owns a cuDSS context, which works on a GPU's stream and takes its memory from the stream's pool.
class CudssHandle {
 public:
  explicit CudssHandle(const Stream& stream);

  void* get() const { return handle_.get(); }

 private:
  Stream stream_;
  std::shared_ptr<void> handle_;
};

/// Owns cuDSS's description of a symmetric positive definite CSR matrix, or of a vector.
class CudssDescription {
 public:
  explicit CudssDescription(const SparseMatrix& matrix);
  explicit CudssDescription(const TypedBuffer<double>& vector);

  void* get() const { return description_.get(); }

 private:
  std::shared_ptr<void> description_;
};

std::unique_ptr<LinearSolver> make_cudss_solver(const SparseMatrix& matrix, Reordering reordering);

}  // namespace kinescope::linalg
