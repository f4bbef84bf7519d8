// What each stage does to one pixel or beam. Both devices compile it. Levels are rounded at each
// stage, and only the multiply-adds written here are fused, so fusing stages changes no result.

/// An image uses the levels, with grey in the first and alpha in the last. All else uses the
/// values.
struct Pixel {
  int levels[4];
  float values[4];
};

/// Where a pixel is, and the normals that are its own.
struct Place {
  const Sweep& sweep;
  int column, row;
  float normals[4];
};

/// Which of a Pixel's four holds a channel of a raster.
constexpr int slot_of(int channel, int channels, bool is_image) {
  return is_image && channels == 2 ? 3 * channel : channel;
}

#ifdef __CUDA_ARCH__
inline int level_of(float x) {
  int level;
  asm("cvt.rni.sat.u8.f32 %0, %1;" : "=r"(level) : "f"(x));
  return level;
}
inline float rough_reciprocal_root(float x) {
  asm("rsqrt.approx.ftz.f32 %0, %0;" : "+f"(x));
  return x;
}
inline float saturated(float x) { return __saturatef(x); }
#else
inline int level_of(float x) { return rintf(x > 0 ? (x < 255 ? x : 255) : 0); }
inline float rough_reciprocal_root(float x) { return 1 / sqrtf(x); }
inline float saturated(float x) { return x > 0 ? (x < 1 ? x : 1) : 0; }
#endif

/// Halves round up.
inline int mean_level(int sum, int count) { return (sum + count / 2 + 0.5F) * (1.0F / count); }

inline void constant_noise(Pixel& pixel, const Step& step, const Place& place) {
  const float mean = step.values[0], sigma = step.values[1];
  for (int k = 0; k < 3; ++k)
    pixel.levels[k] =
        level_of(static_cast<float>(pixel.levels[k]) + fmaf(sigma, place.normals[k], mean));
}

/// The step holds the variance as a polynomial in the level.
inline void pixel_noise(Pixel& pixel, const Step& step, const Place& place) {
  for (int k = 0; k < 3; ++k) {
    const float level = static_cast<float>(pixel.levels[k]);
    const float variance = fmaf(fmaf(step.values[2], level, step.values[1]), level, step.values[0]);
    pixel.levels[k] = level_of(fmaf(rough_root(variance), place.normals[k], level));
  }
}

inline void grayscale(Pixel& pixel, const Step& step, const Place& /*place*/) {
  float sum = 0;
  for (int k = 0; k < 3; ++k) sum = fmaf(step.values[k], static_cast<float>(pixel.levels[k]), sum);
  pixel.levels[0] = level_of(sum);
}

inline void normalize(Pixel& pixel, const Step& step, const Place& /*place*/) {
  for (float& value : pixel.values) value = (value + step.values[0]) * step.values[1];
}

inline void network_input(Pixel& pixel, const Step& step, const Place& place) {
  for (int k = 0; k < 4; ++k) pixel.values[k] = static_cast<float>(pixel.levels[k]);
  normalize(pixel, step, place);
}

inline void network_output(Pixel& pixel, const Step& step, const Place& /*place*/) {
  for (int k = 0; k < 4; ++k)
    pixel.levels[k] = level_of(fmaf(pixel.values[k], step.values[0], step.values[1]));
  if (step.values[2] < 4) pixel.levels[3] = 255;
}

inline void lidar_clip(Pixel& pixel, const Step& step, const Place& /*place*/) {
  const bool is_weak = pixel.values[1] < step.values[0];
  pixel.values[0] = is_weak ? step.values[1] : pixel.values[0];
  pixel.values[1] = is_weak ? 0 : pixel.values[1];
}

inline void set_point(Pixel& pixel, float range, Turn azimuth, Turn elevation, float intensity) {
  pixel.values[0] = range * elevation.cosine * azimuth.cosine;
  pixel.values[1] = range * elevation.cosine * azimuth.sine;
  pixel.values[2] = range * elevation.sine;
  pixel.values[3] = intensity;
}

inline void point_cloud(Pixel& pixel, const Step& /*step*/, const Place& place) {
  set_point(pixel, pixel.values[0], turn_of(place.sweep.azimuth(place.column)),
            turn_of(place.sweep.elevation(place.row)), pixel.values[1]);
}

struct Polar {
  float length;
  Turn turn;
};

/// (x, y), turned further. One with no length starts along x.
inline Polar turned_from(float x, float y, float angle) {
  const float square = fmaf(x, x, y * y);
  const bool has_length = square > 1e-30F;
  const float per_length = rough_reciprocal_root(square + 1e-30F);
  const float cosine = has_length ? x * per_length : 1, sine = has_length ? y * per_length : 0;
  const Turn by = rough_turn(angle);
  return {square * per_length,
          {fmaf(cosine, by.cosine, -sine * by.sine), fmaf(sine, by.cosine, cosine * by.sine)}};
}

inline void lidar_noise(Pixel& pixel, const Step& step, const Place& place) {
  const auto noise = [&](int k) { return step.values[k] * place.normals[k]; };
  const Polar level = turned_from(pixel.values[0], pixel.values[1], noise(1));
  const Polar upright = turned_from(level.length, pixel.values[2], noise(2));
  const float range = upright.length + noise(0), intensity = pixel.values[3] + noise(3);
  Pixel noisy;
  set_point(noisy, range > 0 ? range : 0, level.turn, upright.turn,
            intensity > least_intensity ? (intensity < 1 ? intensity : 1) : least_intensity);
  const bool is_real = pixel.values[3] > 0;
  for (int k = 0; k < 4; ++k) pixel.values[k] = is_real ? noisy.values[k] : pixel.values[k];
}
