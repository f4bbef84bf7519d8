// What sensors see, as the kernels read it. The host fills these in, and both devices compile them.

constexpr int most_depth = 48;

/// Two boxes of a hierarchy. A child is a fork's index, or the complement of a leaf's.
struct alignas(16) Fork {
  struct alignas(16) Branch {
    Triple<float> centre;
    int child;
    Triple<float> half;
    int unused;
  } branches[2];
};

/// A triangle, or a point at `a`, in the order of the leaves.
struct alignas(16) Facet {
  Triple<float> a;
  int index;
  Triple<float> b;
  int is_last;  ///< Of its leaf.
  Triple<float> c;
  int unused;
};

struct VertexLook {
  Triple<float> normal;
  float u, v;
};

struct PaintRecord {
  Triple<float> colour;
  int width, height;
  const unsigned* texels;
};

struct alignas(16) Instance {
  Frame<float> inward;  ///< From the world to its own frame, with its scale.
  Triple<float> half;   ///< These three are as in a ShapeRecord.
  float radius;
  Kind kind;
  float label;
  int first_paint;
  const Fork* forks;  ///< Only on a GPU.
  const Facet* facets;
  const Triple<float>* positions;
  const Triple<unsigned>* triangles;
  const VertexLook* looks;  ///< With none, triangles are flat and have the first paint.
  const int* paint_numbers;
};

struct SceneryRecord {
  const Fork* forks;  ///< Only on a GPU. Its leaves are instances.
  const Instance* instances;
  const PaintRecord* paints;
};

/// One sensor's view of it.
struct ShotRecord {
  SceneryRecord scenery;
  Frame<float> pose;
  float near_limit, far_limit;
  int width, height;
  int side;     ///< Samples across a pixel or a beam.
  float pitch;  ///< Between pixels, or between a beam's samples, at unit distance.
  Sweep sweep;
};

/// The pixels of a GPU's warp: at most 32, and each side a power of two.
struct Patch {
  unsigned width, height;
};

struct Ray {
  Triple<float> origin, direction;
};

struct Hit {
  float distance;  ///< In lengths of the ray's direction.
  int instance;    ///< Negative for a miss.
  int element;
  float u, v;  ///< The shares of a triangle's second and third corners.
};
