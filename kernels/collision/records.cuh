// A world as the kernels read it. The host fills these in, and both devices compile them.

template <class Number>
struct Triple {
  Number x, y, z;
};

/// outer = rotation inner + origin, with the rotation by rows.
template <class Number>
struct Frame {
  Triple<Number> x, y, z, origin;
};

/// As a MeshNode.
struct alignas(16) Node {
  Triple<float> centre;
  int first;
  Triple<float> half;
  int count;
};

/// A sphere is a box of no size with a radius, and a capsule is one that has only a length.
enum class Kind { points, triangles, box, cylinder, plane };

template <class Real>
struct alignas(16) ShapeRecord {
  Frame<Real> inward;  ///< From its body's frame to its own.
  Triple<Real> half;   ///< Of a primitive's core.
  Real radius;         ///< How far it reaches beyond its core, or a cloud beyond its points.
  Kind kind;
  int part;
  int is_closed;
  int piece_count;
  const Node* nodes;
  const Triple<float>* corners;
  const Triple<float>* pieces;
  const int* rim_starts;
  const Triple<float>* rim_corners;
  int rim_side;
  Real scale;
};

/// Around an obstacle's shape. A plane's maps every point into itself.
template <class Real>
struct alignas(16) BoxRecord {
  Frame<Real> inward;
  Triple<Real> half;
  Real remoteness;  ///< From the robot's base.
};

/// Boxes that are tested together.
constexpr int box_group = 2;

/// In its body's frame.
template <class Real>
struct alignas(16) BallRecord {
  Triple<Real> centre;
  Real radius;
};

template <class Real>
struct alignas(16) PartRecord {
  BallRecord<Real> bound;  ///< It holds the balls.
  int body;
  int first_ball, end_ball;
  int is_exact;  ///< Whether the balls are its true shapes.
  int first_shape, end_shape;
  Real excess;
  Real lever;  ///< The furthest that it reaches from its body's origin.
};

/// Neighbouring parts of one body, which meet the obstacles together.
template <class Real>
struct alignas(16) ClusterRecord {
  BallRecord<Real> bound;
  int body;
  int first_part, end_part;
  int furthest_part;  ///< The one with the longest lever.
};

/// How a velocity coordinate moves a body, in that body's frame.
template <class Real>
struct AxisRecord {
  Triple<Real> linear, angular;
  int body, end_body;  ///< It carries those between them.
  int coordinate;
};

/// U = ½ attraction |p - goal|² + Σ ½ repulsion (1/d - 1/influence)²
template <class Real>
struct Gains {
  Triple<Real> goal;
  Real attraction, repulsion, influence, inverse_influence;
};

template <class Real>
struct WorldRecord {
  const PartRecord<Real>* parts;
  const BallRecord<Real>* balls;
  const ShapeRecord<Real>* shapes;  ///< The obstacles' come first.
  const BoxRecord<Real>* boxes;     ///< For each of those, and more that fill the last word.
  const AxisRecord<Real>* axes;
  /// For each part, words with a bit for each part, or each obstacle's shape, that it is checked
  /// against.
  const unsigned *part_checks, *obstacle_checks;
  const int* self_checked;              ///< The parts that have any bit for a part, and then -1.
  const ClusterRecord<Real>* clusters;  ///< Of the parts that have any for an obstacle.
  const int* forks;                     ///< For each two parts, the last body that carries both.
  int part_count, cluster_count, part_words, obstacle_words;
  int body_count, axis_count, freedoms;
  int is_exact;    ///< Whether every part is.
  int has_meshes;  ///< Among the obstacles, clouds included.
  Triple<Real> base;
  Real scene_size;  ///< Of the numbers that place the obstacles.

  Real margin;  ///< Of the collision cost.
  Gains<Real> gains;
  int tool_body;
  Triple<Real> tool;
};
