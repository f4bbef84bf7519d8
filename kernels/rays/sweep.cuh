// Where a lidar's beams point. Both devices compile it, for casting rays and for making clouds.

/// In half turns, whose sines a GPU finds with no reduction.
struct Sweep {
  float first_azimuth, azimuth_step;
  float first_elevation, elevation_step;

  float azimuth(int column) const { return fmaf(column, azimuth_step, first_azimuth); }
  float elevation(int row) const { return fmaf(row, elevation_step, first_elevation); }
};

constexpr float half_turn = 3.14159265F;

struct Turn {
  float cosine, sine;
};

inline Turn turn_of(float half_turns) {
#ifdef __CUDA_ARCH__
  Turn turn;
  sincospif(half_turns, &turn.sine, &turn.cosine);
  return turn;
#else
  return {cosf(half_turn * half_turns), sinf(half_turn * half_turns)};
#endif
}

/// A return never has less, as none at all marks a miss.
constexpr float least_intensity = 1e-6F;
