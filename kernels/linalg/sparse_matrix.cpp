#include "kernels/linalg/sparse_matrix.hpp"

#include <limits>

#include "kernels/linalg/loops.hpp"

namespace kinescope::linalg {

SparseMatrix::SparseMatrix(const Stream& stream, SparsePattern pattern, int bandwidth)
    : values(stream),
      stream_(stream),
      pattern_(std::move(pattern)),
      bandwidth_(bandwidth),
      offsets_(copy_on(stream, pattern_.offsets)),
      columns_(copy_on(stream, pattern_.columns)) {
  if (pattern_.value_count() > std::numeric_limits<int>::max())
    throw Error("A sparse matrix holds under 2³¹ numbers, not {}.", pattern_.value_count());
  values.resize(pattern_.value_count());
}

JacobianBlocks::JacobianBlocks(const Stream& stream, const FactorShape& shape, size_t knots)
    : shape_(shape),
      residuals_(zeros_on(stream, knots * shape.rows)),
      blocks_(zeros_on(stream, knots * (2 * shape.reach + 1) * shape.block_size())) {}

}  // namespace kinescope::linalg
