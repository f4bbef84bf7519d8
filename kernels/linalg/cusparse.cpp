#include "kernels/linalg/cusparse.hpp"

#include <cusparse.h>

namespace kinescope::linalg {

const NvidiaLibrary& cusparse() {
  static const NvidiaLibrary library("cuSPARSE",
                                     formatted("libcusparse.so.{}", CUSPARSE_VER_MAJOR));
  return library;
}

CusparseHandle::CusparseHandle(const Stream& stream) : stream_(stream) {
  selected_gpu();
  cusparseHandle_t handle = nullptr;
  LIBRARY_CALL(cusparse(), cusparseCreate, &handle);
  handle_ = {handle, LIBRARY_FUNCTION(cusparse(), cusparseDestroy)};
  LIBRARY_CALL(cusparse(), cusparseSetStream, handle, stream.handle());
}

CusparseVector::CusparseVector(const double* values, size_t count) {
  cusparseDnVecDescr_t made = nullptr;
  LIBRARY_CALL(cusparse(), cusparseCreateDnVec, &made, count, const_cast<double*>(values),
               CUDA_R_64F);
  description_ = {made, LIBRARY_FUNCTION(cusparse(), cusparseDestroyDnVec)};
}

CusparseMatrix::CusparseMatrix(const SparseMatrix& matrix)
    : view_(matrix.view()),
      tile_count_(matrix.pattern().columns.size()),
      handle_(matrix.stream()),
      scratch_(Memory::device, 0, matrix.stream()) {
  if (view_.tile > 1) {
    cusparseMatDescr_t made = nullptr;
    LIBRARY_CALL(cusparse(), cusparseCreateMatDescr, &made);
    blocks_ = {made, LIBRARY_FUNCTION(cusparse(), cusparseDestroyMatDescr)};
    return;
  }
  cusparseSpMatDescr_t made = nullptr;
  LIBRARY_CALL(cusparse(), cusparseCreateCsr, &made, view_.rows, view_.rows, tile_count_,
               const_cast<int*>(view_.offsets), const_cast<int*>(view_.columns), view_.values,
               CUSPARSE_INDEX_32I, CUSPARSE_INDEX_32I, CUSPARSE_INDEX_BASE_ZERO, CUDA_R_64F);
  csr_ = {made, LIBRARY_FUNCTION(cusparse(), cusparseDestroySpMat)};
}

void CusparseMatrix::multiply(const double* x, double* y) {
  constexpr cusparseOperation_t as_it_is = CUSPARSE_OPERATION_NON_TRANSPOSE;
  constexpr double one = 1;
  constexpr double zero = 0;
  if (blocks_) {
    // Every cuSPARSE 12 has this product, while only the latest take tiles in cusparseSpMV.
    const int across = view_.rows / view_.tile;
    LIBRARY_CALL(cusparse(), cusparseDbsrmv, handle_.get(), CUSPARSE_DIRECTION_ROW, as_it_is,
                 across, across, tile_count_, &one, blocks_.get(), view_.values, view_.offsets,
                 view_.columns, view_.tile, x, &zero, y);
    return;
  }
  constexpr cusparseSpMVAlg_t repeatable = CUSPARSE_SPMV_CSR_ALG2;
  const CusparseVector from(x, view_.rows);
  const CusparseVector to(y, view_.rows);
  size_t bytes = 0;
  LIBRARY_CALL(cusparse(), cusparseSpMV_bufferSize, handle_.get(), as_it_is, &one, csr_.get(),
               from.get(), &zero, to.get(), CUDA_R_64F, repeatable, &bytes);
  scratch_.reserve(bytes);
  LIBRARY_CALL(cusparse(), cusparseSpMV, handle_.get(), as_it_is, &one, csr_.get(), from.get(),
               &zero, to.get(), CUDA_R_64F, repeatable, scratch_.data());
}

}  // namespace kinescope::linalg
