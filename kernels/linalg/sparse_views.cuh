// Sparse matrices and Jacobian blocks as both devices' steps see them.

/// Rows of square tiles, each stored row by row. With tiles of one number, it is CSR.
struct SparseView {
  const int* offsets;  ///< Into `columns`, for each row of tiles and then for the end.
  const int* columns;  ///< Of each tile, counted in tiles, and rising along a row.
  double* values;
  int rows, tile;

  /// Calls `visit(column, place among the values)` along a row of numbers.
  template <class Visit>
  void along_row(int row, Visit visit) const {
    for (int at = offsets[row / tile]; at < offsets[row / tile + 1]; ++at) {
      for (int k = 0; k < tile; ++k)
        visit(columns[at] * tile + k, (at * tile + row % tile) * tile + k);
    }
  }
};

/// Each knot of a chain has `width` unknowns, and one factor of each kind. A factor has a block of
/// the Jacobian for its own knot and for each within `reach` of that.
struct FactorShape {
  int rows, width;
  int reach = 0;
  bool is_diagonal = false;  ///< Its blocks are then square, and only their diagonals are stored.

  int block_size() const { return is_diagonal ? width : rows * width; }
};

struct FactorView {
  FactorShape shape;
  double *residuals, *blocks;

  double* residuals_of(int factor) const { return residuals + factor * shape.rows; }
  double* block(int factor, int knot) const {
    return blocks +
           (factor * (2 * shape.reach + 1) + knot - factor + shape.reach) * shape.block_size();
  }
};
