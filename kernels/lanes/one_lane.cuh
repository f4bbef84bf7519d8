// Code over lanes works on several items at once on a CPU, and on one in each thread of a GPU.
// These are its operations for one lane. It needs `Real`.

constexpr bool is_single = sizeof(Real) == 4;
/// Beyond every distance, and yet with a finite square.
constexpr Real far = 1e18;
constexpr Real tiny = is_single ? 1e-30 : 1e-200;
constexpr Real zero = 0;
constexpr Real one = 1;

#ifdef __CUDA_ARCH__
#define FLATTENED
inline Real least(Real a, Real b) { return fmin(a, b); }
inline Real most(Real a, Real b) { return fmax(a, b); }
inline int lowest_bit(unsigned bits) { return __ffs(bits) - 1; }
/// Shifts the bits up, and sets the lowest if the number is negative in any lane.
inline unsigned shifted_in_sign(unsigned bits, Real x) {
  return __funnelshift_l(is_single ? __float_as_int(x) : __double2hiint(x), bits, 1);
}
#else
#define FLATTENED __attribute__((flatten))
inline Real least(Real a, Real b) { return a < b ? a : b; }
inline Real most(Real a, Real b) { return a > b ? a : b; }
inline int lowest_bit(unsigned bits) { return __builtin_ctz(bits); }
#endif

inline bool any(bool test) { return test; }
inline Real choose(bool test, Real then, Real otherwise) { return test ? then : otherwise; }
inline Real lane_of(Real x, int /*lane*/) { return x; }
inline void set_lane(Real& x, int /*lane*/, Real value) { x = value; }

template <class Visit>
void for_each_lane(bool test, Visit visit) {
  if (test) visit(0);
}
