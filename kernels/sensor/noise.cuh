// Normal random numbers that depend only on a key and an element's place. Both devices compile it.

#ifdef __CUDA_ARCH__
inline float float_of_bits(unsigned bits) { return __uint_as_float(bits); }
inline Turn rough_turn(float angle) { return {__cosf(angle), __sinf(angle)}; }
inline float rough_root(float x) {
  asm("sqrt.approx.ftz.f32 %0, %0;" : "+f"(x));
  return x;
}
inline float rough_log2(float x) {
  asm("lg2.approx.ftz.f32 %0, %0;" : "+f"(x));
  return x;
}
/// One instruction spreads the sign too.
inline int short_of(unsigned high, unsigned low, int byte) {
  asm("prmt.b32 %0, %0, %1, %2;" : "+r"(high) : "r"(low), "r"(0xBB34 + byte));
  return high;
}
/// The compiler would spend an instruction on each constant.
inline unsigned with_fraction(unsigned number, unsigned bits) {
  asm("lop3.b32 %0, %0, %1, 0x007FFFFF, 0xF8;" : "+r"(number) : "r"(bits));
  return number;
}
#else
inline int short_of(unsigned high, unsigned low, int byte) {
  return static_cast<short>(high >> 24 << 8 | (low >> 8 * byte & 255));
}
inline unsigned with_fraction(unsigned number, unsigned bits) {
  return number | (bits & 0x007FFFFF);
}
inline float float_of_bits(unsigned bits) { return __builtin_bit_cast(float, bits); }
inline Turn rough_turn(float angle) { return {cosf(angle), sinf(angle)}; }
inline float rough_root(float x) { return sqrtf(x); }
inline float rough_log2(float x) { return 1.44269504F * logf(x); }
#endif

/// Three pairs of independent normals. A pixel takes the first of each or the second, and a point
/// takes two pairs.
struct Normals {
  float first[3], second[3];
};

/// Box and Muller's method, on one block of Philox. Each pair has 23 bits for its radius, which
/// reaches 5.6, and 16 for its angle.
inline Normals draw_normals(const Settings& settings, const Step& step, unsigned place) {
  const RandomBlock bits =
      philox({place, settings.frame, step.stream, 0}, settings.seed, settings.sensor);
  const unsigned words[3] = {bits.x, bits.y, bits.z};
  constexpr unsigned one = 0x3F800000;
  constexpr float twice_ln_2 = 1.38629436F;
  Normals normals;
  for (int k = 0; k < 3; ++k) {
    const float uniform = 2 - float_of_bits(with_fraction(one, words[k]));
    const float radius = rough_root(twice_ln_2 * fabsf(rough_log2(uniform)));
    const Turn turn = rough_turn(short_of(words[k], bits.w, k) * (half_turn * 0x1p-15F));
    normals.first[k] = radius * turn.cosine;
    normals.second[k] = radius * turn.sine;
  }
  return normals;
}
