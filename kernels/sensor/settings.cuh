// What a launch of stages is told. The host fills it in, and both devices compile it.

constexpr int most_fused = 8;
constexpr int most_blur_radius = 24;
constexpr int whole_weight = 65535;

/// How a launch gets each pixel that its per-pixel stages then work on.
enum class Gather { pixel, block_mean, beam_mean, beam_strongest, blur };

/// A stage's parameters, in the form that its function takes them.
struct Step {
  float values[4];
  unsigned stream;  ///< Of random numbers.
};

struct Settings {
  int width, height;  ///< Of the output.
  int input_width, input_height;
  unsigned seed, sensor, frame;
  Sweep sweep;
  Step steps[most_fused];
  float weights[most_blur_radius + 1];  ///< A blur's, from the middle outwards.
  /// The same in 16 bits, from one side to the other, each above the one before it.
  unsigned weight_pairs[2 * most_blur_radius + 2];
};
