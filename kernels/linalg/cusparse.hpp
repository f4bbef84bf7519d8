#pragma once

#include "kernels/linalg/nvidia_library.hpp"
#include "kernels/linalg/sparse_matrix.hpp"

struct cusparseContext;
struct cusparseDnVecDescr;
struct cusparseMatDescr;
struct cusparseSpMatDescr;

namespace kinescope::linalg {

const NvidiaLibrary& cusparse();

/// Owns a cuSPARSE context, which works on a GPU's stream.
class CusparseHandle {
 public:
  explicit CusparseHandle(const Stream& stream);

  cusparseContext* get() const { return handle_.get(); }

 private:
  Stream stream_;
  std::shared_ptr<cusparseContext> handle_;
};

/// Owns cuSPARSE's description of numbers on a GPU.
class CusparseVector {
 public:
  CusparseVector(const double* values, size_t count);

  cusparseDnVecDescr* get() const { return description_.get(); }

 private:
  std::shared_ptr<cusparseDnVecDescr> description_;
};

/// Owns cuSPARSE's description of a matrix, which must outlive it.
class CusparseMatrix {
 public:
  explicit CusparseMatrix(const SparseMatrix& matrix);

  /// Queues y = A x.
  void multiply(const double* x, double* y);

 private:
  SparseView view_;
  int tile_count_;
  CusparseHandle handle_;
  std::shared_ptr<cusparseSpMatDescr> csr_;
  std::shared_ptr<cusparseMatDescr> blocks_;
  Buffer scratch_;
};

}  // namespace kinescope::linalg
