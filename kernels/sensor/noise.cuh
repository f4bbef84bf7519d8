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
#else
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
  constexpr unsigned one = 0x3F800000, fraction = 0x007FFFFF;
  constexpr float twice_ln_2 = 1.38629436F;
  Normals normals;
  for (int k = 0; k < 3; ++k) {
    const float uniform = 2 - float_of_bits(one | (words[k] & fraction));
    const float radius = rough_root(twice_ln_2 * fabsf(rough_log2(uniform)));
    const int angle = (words[k] & 0xFF000000) | (bits.w >> 8 * k & 255) << 16;
    const Turn turn = rough_turn(angle * (half_turn * 0x1p-31F));
    normals.first[k] = radius * turn.cosine;
    normals.second[k] = radius * turn.sine;
  }
  return normals;
}
