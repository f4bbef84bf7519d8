// What every traced kernel needs. The emitter puts `batch_first`, the arrays' layout, before it.

inline float load(const float* place) { return __ldg(place); }
inline double load(const double* place) { return __ldg(place); }
inline float load(const Half* place) { return *place; }

/// What one instruction writes.
struct alignas(sizeof(Stored) < 4 ? 8 : 16) Four {
  Stored values[4];
};

extern __shared__ __align__(16) Real shared[];
