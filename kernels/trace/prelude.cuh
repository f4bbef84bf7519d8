// What every traced kernel needs. The emitter puts `batch_first`, the arrays' layout, before it.

inline float load(const float* place) { return __ldg(place); }
inline double load(const double* place) { return __ldg(place); }
inline float load(const Half* place) { return *place; }

inline float flip_if_odd(float x, float parity) {
  return __uint_as_float(__float_as_uint(x) ^ (__float_as_uint(parity) << 31));
}

inline double flip_if_odd(double x, double parity) {
  return __hiloint2double(__double2hiint(x) ^ (__double2loint(parity) << 31), __double2loint(x));
}

/// What one instruction writes.
struct alignas(sizeof(Stored) < 4 ? 8 : 16) Four {
  Stored values[4];
};

extern __shared__ __align__(16) Real shared[];
