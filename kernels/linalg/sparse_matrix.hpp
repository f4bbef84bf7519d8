#pragma once

#include "kernels/runtime/mirror.hpp"

namespace kinescope::linalg {

#include "kernels/linalg/sparse_views.cuh"

/// Where a square matrix has its tiles: see SparseView.
struct SparsePattern {
  std::vector<int> offsets{0};
  std::vector<int> columns{};
  int tile = 1;

  int rows() const { return (std::ssize(offsets) - 1) * tile; }
  size_t value_count() const { return columns.size() * tile * tile; }
  SparseView view() const { return {offsets.data(), columns.data(), nullptr, rows(), tile}; }
};

/// A CSR or block-sparse matrix on a stream's device. A symmetric one holds both triangles.
class SparseMatrix {
 public:
  /// Its values are uninitialised. Throws Error if 32-bit indices cannot reach them all.
  SparseMatrix(const Stream& stream, SparsePattern pattern, int bandwidth);

  const Stream& stream() const { return stream_; }
  const SparsePattern& pattern() const { return pattern_; }
  /// Most of its weight is no further than this from the diagonal.
  int bandwidth() const { return bandwidth_; }
  /// On the device.
  SparseView view() const {
    return {offsets_.data(), columns_.data(), values.device(), pattern_.rows(), pattern_.tile};
  }

  Mirror values;

 private:
  Stream stream_;
  SparsePattern pattern_;
  int bandwidth_;
  TypedBuffer<int> offsets_, columns_;
};

/// One kind of factor's residuals and blocks, for a whole chain. There is no global Jacobian.
class JacobianBlocks {
 public:
  /// All zeros.
  JacobianBlocks(const Stream& stream, const FactorShape& shape, size_t knots);

  FactorView view() const { return {shape_, residuals_.data(), blocks_.data()}; }
  const TypedBuffer<double>& residuals() const { return residuals_; }
  const TypedBuffer<double>& blocks() const { return blocks_; }

 private:
  FactorShape shape_;
  TypedBuffer<double> residuals_, blocks_;
};

}  // namespace kinescope::linalg
