// Normal random numbers that depend only on a key and an element's place. Both devices compile it,
// after cuRAND's Philox.

#ifdef __CUDA_ARCH__
inline float float_of_bits(unsigned bits) { return __uint_as_float(bits); }
inline Turn rough_turn(float angle) { return {__cosf(angle), __sinf(angle)}; }
/// sqrt(-2 ln u)
inline float rayleigh(float u) {
  asm("lg2.approx.ftz.f32 %0, %0;" : "+f"(u));
  u = 1.38629436F * fabsf(u);
  asm("sqrt.approx.ftz.f32 %0, %0;" : "+f"(u));
  return u;
}
#else
inline float float_of_bits(unsigned bits) { return __builtin_bit_cast(float, bits); }
inline Turn rough_turn(float angle) { return {cosf(angle), sinf(angle)}; }
inline float rayleigh(float u) { return sqrtf(2 * fabsf(logf(u))); }
#endif

/// Three pairs of independent normals, of which a pixel takes the first of each or the second.
struct Normals {
  float first[3], second[3];
};

/// Box and Muller's method, on one block of Philox. Each pair has 23 bits for its radius, which
/// reaches 5.6, and 19 for its angle.
inline Normals draw_normals(const Settings& settings, const Step& step, unsigned place) {
  const uint4 bits = curand_Philox4x32_10({place, settings.frame, step.stream, 0},
                                          {settings.seed, settings.sensor});
  const unsigned words[3] = {bits.x, bits.y, bits.z};
  constexpr unsigned one = 0x3F800000, fraction = 0x007FFFFF;
  Normals normals;
  for (int k = 0; k < 3; ++k) {
    const float radius = rayleigh(2 - float_of_bits(one | (words[k] & fraction)));
    const unsigned angle = (bits.w >> 10 * k << 9 | words[k] >> 23) << 4;
    const Turn turn =
        rough_turn(fmaf(float_of_bits(one | (angle & fraction)), 2 * half_turn, -3 * half_turn));
    normals.first[k] = radius * turn.cosine;
    normals.second[k] = radius * turn.sine;
  }
  return normals;
}
