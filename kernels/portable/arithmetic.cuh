// What a generated header's functions are made of, on both devices. The generator puts `Real` and
// `is_rough`, which is for fast maths, before it.

/// A GPU never fuses this with a sum, as the trace has already chosen what to fuse.
inline Real product(Real a, Real b) {
#ifdef __CUDA_ARCH__
  return sizeof(Real) == 4 ? __fmul_rn(a, b) : Real(__dmul_rn(a, b));
#else
  return a * b;
#endif
}

inline Real quotient(Real a, Real b) {
#ifdef __CUDA_ARCH__
  if (is_rough) return __fdividef(a, b);
  return sizeof(Real) == 4 ? __fdiv_rn(a, b) : Real(__ddiv_rn(a, b));
#else
  return a / b;
#endif
}

/// In f32 a GPU may miss its last bit, as in the app's collision kernels.
inline Real sqrt(Real x) {
#ifdef __CUDA_ARCH__
  if (sizeof(Real) == 4) {
    float result;
    asm("sqrt.approx.ftz.f32 %0, %1;" : "=f"(result) : "f"(float(x)));
    return result;
  }
#endif
  return ::sqrt(x);
}

inline Real root(Real x) {
#ifdef __CUDA_ARCH__
  if (sizeof(Real) == 4 && !is_rough) return __fsqrt_rn(x);
#endif
  return sqrt(x);
}

// Only fast maths leaves these two to a back end.
inline Real sine(Real x) {
#ifdef __CUDA_ARCH__
  return __sinf(x);
#else
  return ::sin(x);
#endif
}

inline Real cosine(Real x) {
#ifdef __CUDA_ARCH__
  return __cosf(x);
#else
  return ::cos(x);
#endif
}

/// a, negated if b's last mantissa bit is set.
inline Real flip_if_odd(Real a, Real b) {
  std::conditional_t<sizeof(Real) == 4, unsigned, unsigned long long> bits, odd;
  memcpy(&bits, &a, sizeof(Real));
  memcpy(&odd, &b, sizeof(Real));
  bits ^= odd << (8 * sizeof(Real) - 1);
  memcpy(&a, &bits, sizeof(Real));
  return a;
}

#ifndef __CUDA_ARCH__
inline unsigned shifted_in_sign(unsigned bits, Real x) { return bits << 1 | (signbit(x) ? 1 : 0); }
#endif

template <int Count>
void copy(const Real* from, Real* to) {
#ifdef __CUDA_ARCH__
#pragma unroll
#endif
  for (int k = 0; k < Count; ++k) to[k] = from[k];
}

inline void put(Real& place, Real value, bool adds) { place = adds ? place + value : value; }
