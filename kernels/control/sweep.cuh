// The Riccati sweep of iLQR and DDP with limits on the torques, for both devices. It follows Tassa,
// Mansard and Todorov (2014), with pivoting in place of their projected Newton steps.
//
// A `Team` works on one guess. It shares out `each`, `each_row`, `each_column` and `add_product`,
// which is C += Aᵀ B, and what they write may be read after `sync`.

template <class Team>
class Sweep {
 public:
  Sweep(const Team& team, const Sizes& sizes, const Batch& batch, int guess, double* room)
      : team_(team), is_(sizes), batch_(batch), guess_(guess), room_(room) {}

  /// Finds the gains. Where the second-order model has no minimum it takes the first-order one,
  /// which has one unless rounding spoils it.
  void run() {
    Standing standing = batch_.standings[guess_];
    if (standing.status != Status::going) return;
    bool is_second = batch_.second != nullptr && standing.is_near != 0;
    while (!go_back(standing.damping, is_second)) {
      if (!is_second) standing.damping = raised(standing.damping, 100);
      is_second = false;
      if (standing.damping < most_damping) continue;
      standing.status = Status::stuck;
      break;
    }
    team_.sync();
    team_.each(1, [&](int) {
      standing.expected = 0;
      for (int i = 0; i < is_.n; ++i) standing.expected += saving_[i];
      batch_.standings[guess_] = standing;
    });
  }

 private:
  using Matrix = Rows<double>;

  Matrix take(int rows, int columns) {
    room_ += rows * columns;
    return {room_ - rows * columns, columns};
  }
  double* take(int count) { return take(1, count).first; }

  template <class Number>
  Number* row_of(Number* array, int knot, int width) const {
    return array + (static_cast<long long>(guess_) * (batch_.steps + 1) + knot) * width;
  }

  double symmetric(int row, int column) const {
    return 0.5 * (model_(row, column) + model_(column, row));
  }

  bool go_back(double damping, bool is_second) {
    team_.sync();
    load_cost(batch_.steps, damping, value_, value_slope_, is_.m);
    team_.each(is_.n, [&](int i) {
      saving_[i] = 0;
      most_[i] = batch_.standings[guess_].stage.is_loose > 0 ? no_limit : batch_.most_efforts[i];
    });
    for (int knot = batch_.steps - 1; knot >= 0; --knot) {
      team_.sync();
      build_model(knot, damping, is_second);
      if (knot > 0) prefetch(knot - 1);
      if (!minimise(knot)) return false;
      update_value(knot);
    }
    return true;
  }

  void prefetch(int knot) const {
    const auto fetch = [&](const double* array, int width) {
      team_.prefetch(row_of(array, knot, width), width);
    };
    fetch(batch_.by_state, is_.m * is_.m);
    fetch(batch_.by_torque, is_.m * is_.n);
    fetch(batch_.derivatives, is_.derivatives);
    fetch(batch_.tau, is_.n);
  }

  /// By the first `count` of q, v and tau.
  void load_cost(int knot, double damping, Matrix hessian, double* slope, int count) const {
    const int n = is_.n;
    const double* cost = row_of(batch_.derivatives, knot, is_.derivatives);
    team_.each_row(count, [&](int i) {
      const int filled = i < n ? n : 0;
      team_.each_column(0, filled, [&](int j) { hessian(i, j) = cost[is_.hessian + i * n + j]; });
      team_.each_column(filled, count, [&](int j) { hessian(i, j) = 0; });
    });
    team_.sync();
    team_.each(count, [&](int i) {
      slope[i] = cost[i];
      hessian(i, i) +=
          damping * batch_.damping_scales[i] + (i < n ? 0 : cost[is_.curvatures + i - n]);
    });
  }

  /// The cost from this knot on, to second order in its state and torques.
  void build_model(int knot, double damping, bool is_second) {
    const int n = is_.n, m = is_.m, z = is_.z;
    const double* by_state = row_of(batch_.by_state, knot, m * m);
    const double* by_torque = row_of(batch_.by_torque, knot, m * n);
    team_.each_row(m, [&](int i) {
      team_.each_column(0, m, [&](int j) { dynamics_(i, j) = by_state[i * m + j]; });
      team_.each_column(0, n, [&](int j) { dynamics_(i, m + j) = by_torque[i * n + j]; });
      team_.each_column(0, z, [&](int j) { product_(i, j) = 0; });
    });
    load_cost(knot, damping, model_, model_slope_, z);
    team_.sync();

    // A cost on the acceleration is one on the next velocity less this one.
    const double* cost = row_of(batch_.derivatives, knot, is_.derivatives);
    const double rate = 1 / batch_.step;
    team_.each(n, [&](int i) {
      const double slope = rate * cost[z + i];
      const double curvature = rate * rate * cost[is_.curvatures + m + i];
      const int v = n + i;
      value_slope_[v] += slope;
      model_slope_[v] -= slope;
      value_(v, v) += curvature;
      model_(v, v) += curvature;
      product_(v, v) = -2 * curvature;
    });
    team_.sync();

    const Matrix next_slope{value_slope_, 1};
    team_.add_product(product_, value_, dynamics_, m, z, m);
    team_.add_product({model_slope_, z}, next_slope, dynamics_, 1, z, m);
    if (is_second) {
      team_.add_product(model_, next_slope, {row_of(batch_.second, knot, m * z * z), z * z}, 1,
                        z * z, m);
    }
    team_.sync();
    team_.add_product(model_, dynamics_, product_, z, z, m);
    team_.sync();
  }

  /// Leaves the best torques in `solved_`, with their change for each of the state's numbers.
  bool minimise(int knot) {
    const int n = is_.n, m = is_.m, z = is_.z;
    const double* tau = row_of(batch_.tau, knot, n);

    team_.each_row(n, [&](int i) {
      team_.each_column(0, n, [&](int j) { equations_(i, j) = symmetric(m + i, m + j); });
      team_.each_column(0, m, [&](int j) { equations_(i, n + j) = symmetric(m + i, j); });
    });
    team_.each(n, [&](int i) {
      equations_(i, z) = model_slope_[m + i];
      side_[i] = tau[i] >= most_[i] ? 1 : tau[i] <= -most_[i] ? -1 : 0;
    });

    // Moving every wrong torque at once is quick, but may cycle. Moving only the first cannot.
    constexpr int bold_rounds = 4;
    for (int round = 0; round < bold_rounds + 8 * n; ++round) {
      team_.sync();
      if (!solve(tau)) return false;
      team_.each(n, [&](int i) {
        double slope = equations_(i, z);
        for (int j = 0; j < n; ++j) slope += equations_(i, j) * solved_(j, z);
        const double next = tau[i] + solved_(i, z);
        const double reached = next > most_[i] ? 1 : next < -most_[i] ? -1 : 0;
        const bool leaves = most_[i] > 0 && side_[i] * slope > 0;
        wanted_side_[i] = side_[i] == 0 ? reached : leaves ? 0 : side_[i];
        is_wrong_[i] = wanted_side_[i] != side_[i] ? 1 : 0;
        own_saving_[i] = -0.5 * solved_(i, z) * (equations_(i, z) + slope);
      });
      team_.sync();
      int first_wrong = n;
      for (int i = n - 1; i >= 0; --i) first_wrong = is_wrong_[i] != 0 ? i : first_wrong;
      if (first_wrong == n) return true;
      team_.each(n, [&](int i) {
        if (round < bold_rounds || i == first_wrong) side_[i] = wanted_side_[i];
      });
    }
    return false;
  }

  /// By Gauss and Jordan's elimination, with some torques held at the limit on their side.
  bool solve(const double* tau) {
    const int n = is_.n, z = is_.z;
    team_.each_row(n, [&](int i) {
      if (side_[i] == 0)
        return team_.each_column(0, z + 1, [&](int j) { solved_(i, j) = equations_(i, j); });
      const double beyond = tau[i] - side_[i] * most_[i];
      team_.each_column(0, z + 1, [&](int j) { solved_(i, j) = j == i ? 1 : j == z ? beyond : 0; });
    });
    for (int pivot = 0; pivot < n; ++pivot) {
      team_.sync();
      if (!(solved_(pivot, pivot) > 0)) return false;
      const double inverse = 1 / solved_(pivot, pivot);
      team_.each_row(n, [&](int i) {
        if (i == pivot) return;
        const double factor = inverse * solved_(i, pivot);
        team_.each_column(pivot + 1, z + 1,
                          [&](int j) { solved_(i, j) -= factor * solved_(pivot, j); });
      });
    }
    team_.sync();
    team_.each_row(n, [&](int i) {
      const double scale = -1 / solved_(i, i);
      team_.each_column(n, z + 1, [&](int j) { solved_(i, j) *= scale; });
    });
    team_.sync();
    return true;
  }

  void update_value(int knot) {
    const int n = is_.n, m = is_.m, z = is_.z;
    const Matrix gains{row_of(batch_.gains, knot, is_.gains), n};
    team_.each_row(m, [&](int i) {
      team_.each_column(0, n,
                        [&](int j) { gains(i, j) = dynamics_(n + j, i) - (i == n + j ? 1 : 0); });
      team_.each_column(0, m, [&](int j) { value_(i, j) = symmetric(i, j); });
    });
    team_.each(m, [&](int i) { value_slope_[i] = model_slope_[i]; });
    team_.each(n, [&](int i) {
      saving_[i] += own_saving_[i];
      gains(m, i) = 0;
      gains(m + 1, i) = side_[i];
    });
    team_.sync();
    // The change of v by tau is symmetric, as the mass matrix is.
    team_.add_product(gains, solved_.from(0, n), dynamics_.from(n, m), m + 1, n, n);
    team_.add_product(value_, equations_.from(0, n), solved_.from(0, n), m, m, n);
    team_.add_product({value_slope_, m}, solved_.from(0, z), equations_.from(0, n), 1, m, n);
  }

  const Team& team_;
  const Sizes is_;
  const Batch& batch_;
  int guess_;
  double* room_;

  Matrix value_ = take(is_.m, is_.m);  ///< The Hessian of the cost from the next knot on.
  Matrix dynamics_ = take(is_.m, is_.z);
  Matrix product_ = take(is_.m, is_.z);
  Matrix model_ = take(is_.z, is_.z);          ///< Only its symmetric part counts.
  Matrix equations_ = take(is_.n, is_.z + 1);  ///< Its torques' rows: by tau, by state, and slope.
  Matrix solved_ = take(is_.n, is_.z + 1);
  double* value_slope_ = take(is_.m);
  double* model_slope_ = take(is_.z);
  double* most_ = take(is_.n);
  double* side_ = take(is_.n);  ///< 1 or −1 for a torque that is at a limit.
  double* wanted_side_ = take(is_.n);
  double* is_wrong_ = take(is_.n);
  double* own_saving_ = take(is_.n);
  double* saving_ = take(is_.n);
};
