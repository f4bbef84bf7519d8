// Cholesky's factorisation of a block-tridiagonal matrix by cyclic reduction, for both devices.
// Each level eliminates every other node of those that are left, all at once.

/// Each node has `size` unknowns, and three square blocks: its own, and those that tie it to the
/// nodes that are `stride` before and after it.
struct Level {
  double* blocks;
  int nodes, size, stride;

  double* own(int node) const { return blocks + 3 * node * size * size; }
  double* before(int node) const { return own(node) + size * size; }
  double* after(int node) const { return own(node) + 2 * size * size; }

  int eliminated_count() const { return (nodes / stride + 1) / 2; }
  int eliminated(int i) const { return (2 * i + 1) * stride - 1; }
  int kept_count() const { return nodes / stride / 2; }
  int kept(int i) const { return (2 * i + 2) * stride - 1; }

  double dot(const double* x, int x_step, const double* y, int y_step) const {
    double sum = 0;
    for (int k = 0; k < size; ++k) sum += x[k * x_step] * y[k * y_step];
    return sum;
  }

  /// x = L⁻¹x, for an eliminated node. L's diagonal is stored inverted.
  void divide(int node, double* x, int step) const {
    for (int row = 0; row < size; ++row) {
      const double* lower = own(node) + row * size;
      double rest = x[row * step];
      for (int k = 0; k < row; ++k) rest -= lower[k] * x[k * step];
      x[row * step] = rest * lower[row];
    }
  }
};

/// For each row, into blocks that are zero. What lies outside them goes to the diagonal as a
/// magnitude, which keeps the matrix positive definite.
struct TakeBand {
  Level level;
  SparseView matrix;

  void operator()(int row) const {
    const int node = row / level.size;
    const int start = row % level.size * level.size;
    double outside = row < matrix.rows ? 0 : 1;
    if (row < matrix.rows) {
      matrix.along_row(row, [&](int column, int place) {
        const double value = matrix.values[place];
        const int gap = column / level.size - node;
        const int at = start + column % level.size;
        if (gap == 0) level.own(node)[at] = value;
        if (gap == -1) level.before(node)[at] = value;
        if (gap == 1) level.after(node)[at] = value;
        if (gap < -1 || gap > 1) outside += value < 0 ? -value : value;
      });
    }
    level.own(node)[start + row % level.size] += outside;
  }
};
LOOP(TakeBand)

/// For each eliminated node: its own block becomes L, or NaN if that is not positive definite.
struct Factorise {
  Level level;

  void operator()(int i) const {
    const int size = level.size;
    double* own = level.own(level.eliminated(i));
    for (int row = 0; row < size; ++row) {
      for (int column = 0; column <= row; ++column) {
        double rest = own[row * size + column];
        for (int k = 0; k < column; ++k) rest -= own[row * size + k] * own[column * size + k];
        own[row * size + column] =
            column == row ? 1 / sqrt(rest) : rest * own[column * size + column];
      }
    }
  }
};
LOOP(Factorise)

/// For each column of an eliminated node's two ties.
struct DivideTies {
  Level level;

  void operator()(int i) const {
    const int size = level.size;
    const int node = level.eliminated(i / (2 * size));
    level.divide(node, (i / size % 2 == 0 ? level.before(node) : level.after(node)) + i % size,
                 size);
  }
};
LOOP(DivideTies)

/// For each number of a kept node's own block: the Schur complement, with ties twice as long.
struct Reduce {
  Level level;

  void operator()(int i) const {
    const int size = level.size;
    const int node = level.kept(i / (size * size));
    const int at = i % (size * size);
    const auto product = [&](const double* transposed, const double* block) {
      return level.dot(transposed + at / size, size, block + at % size, size);
    };
    const int left = node - level.stride;
    const int right = node + level.stride;
    const bool has_right = right < level.nodes;
    level.own(node)[at] -= product(level.after(left), level.after(left)) +
                           (has_right ? product(level.before(right), level.before(right)) : 0);
    level.before(node)[at] = -product(level.after(left), level.before(left));
    level.after(node)[at] = has_right ? -product(level.before(right), level.after(right)) : 0;
  }
};
LOOP(Reduce)

// A solve goes up the levels with the first two of these, and down them with the last two.

/// For each eliminated node.
struct DivideUp {
  Level level;
  double* x;

  void operator()(int i) const {
    const int node = level.eliminated(i);
    level.divide(node, x + node * level.size, 1);
  }
};
LOOP(DivideUp)

/// For each unknown of a kept node.
struct CarryUp {
  Level level;
  double* x;

  void operator()(int i) const {
    const int size = level.size;
    const int node = level.kept(i / size);
    const int left = node - level.stride;
    const int right = node + level.stride;
    double sum = level.dot(level.after(left) + i % size, size, x + left * size, 1);
    if (right < level.nodes)
      sum += level.dot(level.before(right) + i % size, size, x + right * size, 1);
    x[node * size + i % size] -= sum;
  }
};
LOOP(CarryUp)

/// For each unknown of an eliminated node.
struct CarryDown {
  Level level;
  double* x;

  void operator()(int i) const {
    const int size = level.size;
    const int node = level.eliminated(i / size);
    const int left = node - level.stride;
    const int right = node + level.stride;
    const int start = i % size * size;
    double sum = 0;
    if (left >= 0) sum += level.dot(level.before(node) + start, 1, x + left * size, 1);
    if (right < level.nodes) sum += level.dot(level.after(node) + start, 1, x + right * size, 1);
    x[node * size + i % size] -= sum;
  }
};
LOOP(CarryDown)

/// For each eliminated node: x = L⁻ᵀx.
struct DivideDown {
  Level level;
  double* x;

  void operator()(int i) const {
    const int size = level.size;
    const double* lower = level.own(level.eliminated(i));
    double* own = x + level.eliminated(i) * size;
    for (int row = size - 1; row >= 0; --row) {
      double rest = own[row];
      for (int k = row + 1; k < size; ++k) rest -= lower[k * size + row] * own[k];
      own[row] = rest * lower[row * size + row];
    }
  }
};
LOOP(DivideDown)
