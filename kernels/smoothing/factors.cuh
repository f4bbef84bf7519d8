// A path's factors, for both devices. Distance along it is counted in spans: from one waypoint to
// the next, or a fixed time of a log. Costs are integrals, so the knots' number leaves them alone.

struct KnotRecord {
  double spacing;    ///< To its neighbours, in spans. Zero for a knot that may not move.
  double anchoring;  ///< The share of a waypoint's pull that it feels.
  double sought[2];  ///< Clearances: from obstacles, and from the robot itself.
};

/// A hinge or a slider that is an unknown of each knot.
struct JointRecord {
  int q_index, v_index;
  double lower, upper;
  double posture;  ///< How firmly a waypoint holds it, beside its hold on the tool.
  bool dodges;     ///< A gripper does not let go to get clear.
};

/// Each knot has `width` unknowns, `positions` numbers of q and `velocities` columns of a Jacobian.
struct PathView {
  const KnotRecord* knots;
  const JointRecord* joints;
  int width, positions, velocities;
};

/// What a residual of one is, with a weight of one.
constexpr double limit_unit = 1e-3;
constexpr double clearance_unit = 1e-3;
constexpr double position_unit = 0.03;
constexpr double angle_unit = 0.1;

/// For each unknown: its rows of the diagonal factors, and its columns of the others.
struct Linearise {
  PathView path;
  const double *q, *reference;
  const double *poses, *targets, *jacobians;
  const double *clearances[2], *clearance_gradients[2];
  FactorView bending, limits, clearance, tool, posture;
  double smoothness_weight, limits_weight, clearance_weight, pose_weight;

  double position(int knot, int j) const {
    return q[knot * path.positions + path.joints[j].q_index];
  }

  /// The second derivative.
  void bend(int knot, int j) const {
    const double spacing = path.knots[knot].spacing;
    const double scale = sqrt(smoothness_weight / spacing) / spacing;
    const double own = position(knot, j);
    bending.residuals_of(knot)[j] =
        scale * ((position(knot - 1, j) - own) + (position(knot + 1, j) - own));
    for (int other = knot - 1; other <= knot + 1; ++other) {
      const double stencil = other == knot ? -2 : path.knots[other].spacing > 0 ? 1 : 0;
      bending.block(knot, other)[j] = scale * stencil;
    }
  }

  /// How far it is past a stop.
  void limit(int knot, int j) const {
    const JointRecord& joint = path.joints[j];
    const double scale = sqrt(limits_weight * path.knots[knot].spacing) / limit_unit;
    const double own = position(knot, j);
    const double excess = own > joint.upper   ? own - joint.upper
                          : own < joint.lower ? own - joint.lower
                                              : 0;
    limits.residuals_of(knot)[j] = scale * excess;
    limits.block(knot, knot)[j] = excess != 0 ? scale : 0;
  }

  /// What the nearest obstacle's clearance lacks, and the robot's own.
  void keep_clear(int knot, int j) const {
    const JointRecord& joint = path.joints[j];
    const double scale = sqrt(clearance_weight * path.knots[knot].spacing) / clearance_unit;
    for (int row = 0; row < 2; ++row) {
      const double lack = path.knots[knot].sought[row] - clearances[row][knot];
      const double slope = clearance_gradients[row][knot * path.velocities + joint.v_index];
      if (j == 0) clearance.residuals_of(knot)[row] = lack < 0 ? 0 : scale * lack;
      clearance.block(knot, knot)[row * path.width + j] =
          lack < 0 || !joint.dodges ? 0 : -scale * slope;
    }
  }

  /// The differences of the tool's three axes and of its origin, which unlike angles have no
  /// singular place; and the joint's own difference.
  void hold_pose(int knot, int j) const {
    const JointRecord& joint = path.joints[j];
    const double pull = sqrt(pose_weight * path.knots[knot].anchoring);
    const double* pose = poses + 16 * knot;
    const auto twist = [&](int row) {
      return jacobians[(6 * knot + row) * path.velocities + joint.v_index];
    };
    for (int i = 0; i < 12; ++i) {
      const int row = i / 4, column = i % 4;
      const int next = (row + 1) % 3, last = (row + 2) % 3;
      const double scale = column == 3 ? pull / position_unit : pull / (angle_unit * sqrt(2.0));
      const double rate = column == 3 ? twist(row)
                                      : twist(3 + next) * pose[4 * last + column] -
                                            twist(3 + last) * pose[4 * next + column];
      if (j == 0) tool.residuals_of(knot)[i] = scale * (pose[i] - targets[16 * knot + i]);
      tool.block(knot, knot)[i * path.width + j] = scale * rate;
    }
    const double scale = pull * joint.posture / angle_unit;
    posture.residuals_of(knot)[j] =
        scale * (position(knot, j) - reference[knot * path.positions + joint.q_index]);
    posture.block(knot, knot)[j] = scale;
  }

  void operator()(int i) const {
    const int knot = i / path.width, j = i % path.width;
    if (path.knots[knot].spacing == 0) return;
    bend(knot, j);
    limit(knot, j);
    keep_clear(knot, j);
    hold_pose(knot, j);
  }
};
LOOP(Linearise)

/// For each unknown.
struct TakeStep {
  PathView path;
  const double *from, *step;
  double* to;
  double share;

  void operator()(int i) const {
    const int at = i / path.width * path.positions + path.joints[i % path.width].q_index;
    to[at] = from[at] + share * step[i];
  }
};
LOOP(TakeStep)
