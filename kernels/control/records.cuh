// What the host and both devices' code agree on.

/// The step sizes that a line search tries side by side.
constexpr int trials = 8;

enum class Status : int {
  going,
  converged,
  stuck,  ///< No step lowers the cost, however it is damped.
};

constexpr double no_limit = 1e30;
/// Of a guess that no torques have yet followed to its end.
constexpr double no_cost = 1e300;

/// Barriers fall until the first, and past it grow steeper while a limit is broken.
constexpr double final_softness = 0.002;
constexpr double least_softness = 1e-6;

/// The form that a guess's limits have for now.
struct Stage {
  double height = 0.1;  ///< Of the barriers.
  /// As of the last iteration. Its curvature keeps a step from overshooting as the barriers fall.
  double earlier_height = height;
  double relaxation = 0.1;
  double is_loose = 1;  ///< Whether the torques have barriers too, and are not yet clamped.
};

/// For each knot: a number that is negative unless it is the last, and then a Stage.
constexpr int stage_numbers = 5;

inline void write_stage(const Stage& stage, int knots_left, double* numbers) {
  numbers[0] = -knots_left;
  numbers[1] = stage.height;
  numbers[2] = stage.earlier_height;
  numbers[3] = stage.relaxation;
  numbers[4] = stage.is_loose;
}

/// How far one guess has come.
struct Standing {
  double cost = no_cost;
  double expected = 0;  ///< What the quadratic model says that a whole step would save.
  double damping = 0;   ///< Levenberg and Marquardt's.
  double softness = 1;  ///< It falls from stage to stage.

  Stage stage{};
  int is_near = 0;  ///< Whether its last step was nearly whole, so that second order should help.
  Status status = Status::going;
};

/// Where the numbers of each kind begin, for a robot with that many positions and freedoms.
struct Sizes {
  int positions, n;

  int m = 2 * n;  ///< A state's tangent: q, then v.
  int z = 3 * n;  ///< The same, then tau.
  int state = positions + n;

  // A knot's cost has slopes by q, v, tau and a; curvatures by the last three; and a Hessian by q.
  int curvatures = 4 * n;
  int hessian = 7 * n;
  int derivatives = hessian + n * n;

  // The traced step's inputs. The first is the tracer's own.
  int in_carried = 1;
  int carried = 1 + state;               ///< The step size, q and v.
  int in_change = in_carried + carried;  ///< The change of v that the gains ask for.
  int in_tau = in_change + n;    ///< The guess's, and then the limit that each is bound for.
  int in_next = in_tau + 2 * n;  ///< The guess's next q and v.
  int in_loose = in_next + state;
  int inputs = in_loose + 1;

  // Its results: how far the next state is from the guess's, what is carried, and then tau and a.
  int out_carried = m;
  int out_tau = out_carried + carried;
  int results = out_tau + m;

  // What is kept of a trial's knot is the traced cost's inputs: the tracer's, q, v, tau, a, a
  // stage.
  int kept_state = 1;
  int kept_tau = kept_state + state;
  int kept_stage = kept_tau + m;
  int kept = kept_stage + stage_numbers;

  int gains = (m + 2) * n;
  int sweep_room = z * z + 2 * m * z + m * m + 2 * n * (z + 1) + z + m + 6 * n;
};

/// Some guesses' arrays, each with its knots one after another.
struct Batch {
  int steps;
  double step;
  const double *most_efforts, *damping_scales;

  Standing* standings;
  double *q, *v, *a, *tau;
  double* stages;

  const double *by_state, *by_torque;  ///< step-gradient's A and B.
  const double* second;                ///< step-hessian's H, or null.
  const double* derivatives;
  /// For each knot: how its change of v follows each number of the state, and the step size; and
  /// then 1 or −1 for each torque that is bound for a limit.
  double* gains;
  double* tried;  ///< For each knot, what is kept of each trial.
  double* room;   ///< For a sweep that shared memory cannot hold.
};

/// A matrix, row by row.
template <class Number>
struct Rows {
  Number* first;
  int pitch;

  Number& operator()(int row, int column) const { return first[row * pitch + column]; }
  Rows from(int row, int column) const { return {&(*this)(row, column), pitch}; }
  operator Rows<const double>() const { return {first, pitch}; }
};

constexpr double least_damping = 1e-4;
constexpr double most_damping = 1e12;

inline double raised(double damping, double factor) {
  return factor * damping > least_damping ? factor * damping : least_damping;
}
