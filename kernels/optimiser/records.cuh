// Guesses as the optimiser's step reads them. The host fills these in, and both devices compile
// them.

/// A position and its first three derivatives.
constexpr int orders = 4;
/// The steps that L-BFGS remembers.
constexpr int remembered = 8;
/// Counts of terms and of samples are multiples of it.
constexpr int widest_lanes = 16;

/// What a position coordinate has to keep to.
struct Bounds {
  float lower, upper;
  float per_inset;  ///< One over how far inside those it should stay, half way along.
  /// One over each limit, at the usual duration.
  float per_velocity, per_acceleration, per_jerk;
  int is_free;  ///< If not, it keeps to its first guess.
};

/// Of the parts of a cost. That of the duration is 1.
struct Weights {
  float length, bend, collision, stops;
};

/// How far a guess has come.
struct Standing {
  float cost;    ///< Of its terms.
  float slope;   ///< Of that, along the direction.
  float stride;  ///< The share of the direction at which the trial lies.
  float scale;   ///< L-BFGS's first estimate of the inverse Hessian.
  int steps;     ///< That have been remembered, or -1 before the first cost.
};

struct Batch {
  int width, term_count, sample_count, guess_count;
  Weights weights;
  float longest_step;  ///< Of all the terms together.

  const Bounds* bounds;
  const float* by_term;    ///< A row for each term: its shape at each order and sample.
  const float* by_sample;  ///< The transpose of that.
  const float* pace;       ///< A row for each order: the progress at each sample, by time.
  const float* ease;       ///< One over each term's stiffness, or zero if it is fixed.

  Standing* standings;
  float* terms;  ///< For each guess, a row for each coordinate.
  float* room;   ///< For each guess, `room_size` numbers.
  // Batch-last, with an item for each sample of each guess's trial.
  float* q;
  const float *penalties, *penalty_slopes;

  constexpr int room_size() const {
    return width * (orders * sample_count + (4 + 2 * remembered) * term_count) + widest_lanes;
  }
};
