// JᵀJ and Jᵀr from a chain's Jacobian blocks. Each row gathers its own sums, so none needs a lock.

constexpr int most_factor_kinds = 6;

struct Assemble {
  SparseView matrix;
  FactorView kinds[most_factor_kinds];
  int kind_count, knots, width;
  double *diagonal, *downhill;
  int* diagonal_places;

  /// Sums `term(kind, factor)` over the factors that have both knots.
  template <class Term>
  double over_factors(int knot, int other, Term term) const {
    const int low = knot < other ? knot : other;
    const int high = knot + other - low;
    double sum = 0;
    for (int i = 0; i < kind_count; ++i) {
      const int reach = kinds[i].shape.reach;
      for (int factor = high > reach ? high - reach : 0; factor <= low + reach && factor < knots;
           ++factor)
        sum += term(kinds[i], factor);
    }
    return sum;
  }

  double entry(int knot, int j, int other, int k) const {
    return over_factors(knot, other, [&](const FactorView& kind, int factor) {
      const double* own = kind.block(factor, knot) + j;
      const double* theirs = kind.block(factor, other) + k;
      if (kind.shape.is_diagonal) return j == k ? *own * *theirs : 0;
      double sum = 0;
      for (int r = 0; r < kind.shape.rows; ++r) sum += own[r * width] * theirs[r * width];
      return sum;
    });
  }

  double slope(int knot, int j) const {
    return over_factors(knot, knot, [&](const FactorView& kind, int factor) {
      const double* own = kind.block(factor, knot) + j;
      const double* residuals = kind.residuals_of(factor);
      if (kind.shape.is_diagonal) return *own * residuals[j];
      double sum = 0;
      for (int r = 0; r < kind.shape.rows; ++r) sum += own[r * width] * residuals[r];
      return sum;
    });
  }

  void operator()(int row) const {
    const int knot = row / width;
    const int j = row % width;
    downhill[row] = -slope(knot, j);
    matrix.along_row(row, [&](int column, int place) {
      matrix.values[place] = entry(knot, j, column / width, column % width);
      if (column != row) return;
      diagonal[row] = matrix.values[place];
      diagonal_places[row] = place;
    });
  }
};
LOOP(Assemble)

struct Damp {
  double* values;
  const double* diagonal;
  const int* diagonal_places;
  double damping;

  /// The factor keeps a matrix positive definite whose least eigenvalues are lost in rounding.
  void operator()(int row) const {
    values[diagonal_places[row]] = diagonal[row] * (1 + 1e-14) + damping;
  }
};
LOOP(Damp)
