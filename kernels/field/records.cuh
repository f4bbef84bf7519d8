// A field as its kernel reads it.

/// A point, or if `shape` is not negative the place of one in the field's shapes.
template <class Real>
struct alignas(16) Source {
  Triple<Real> point;
  int shape;
};

/// Up to this many points are part of the launch's argument, which a GPU reads for nothing.
constexpr int most_loose_points = 32;

template <class Real>
struct FieldRecord {
  Gains<Real> gains;
  Triple<Real> loose_points[most_loose_points];
  /// A point p may feel one of those, o, only if p·o - |p|²/2 is above this. Past their count it is
  /// infinite.
  Real loose_thresholds[most_loose_points];
  int loose_point_count;
  int loose_shape_count;  ///< The first of the shapes.
  const ShapeRecord<Real>* shapes;

  // The other obstacles are in a grid, whose cells each list all that are felt there.
  const int* cell_starts;  ///< Into the sources. Null if there is no grid.
  const Source<Real>* sources;
  Triple<Real> corner;
  Real cells_a_metre;
  Triple<int> cell_counts;
};
