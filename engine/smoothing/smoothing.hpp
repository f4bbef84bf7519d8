#pragma once

#include <numeric>

#include "engine/compute/compute_options.hpp"
#include "engine/motion/timed_move.hpp"
#include "engine/motion/workspace.hpp"

namespace kinescope::smoothing {

inline constexpr size_t most_knots = 1 << 17;
inline constexpr double largest_weight = 1e6;
inline constexpr double widest_margin = 1;

struct FactorKind {
  const char* name;
  double SmoothingWeights::* weight;
  const char* meaning;
};

inline constexpr std::array<FactorKind, 4> factor_kinds{{
    {"smoothness", &SmoothingWeights::smoothness, "Weighs the joints' second derivatives"},
    {"limits", &SmoothingWeights::limits, "Weighs going past a joint's stops"},
    {"clearance", &SmoothingWeights::clearance, "Weighs coming nearer than the margin"},
    {"pose", &SmoothingWeights::pose, "Weighs straying from the waypoints or the log"},
}};

/// Each kind's sum of squared residuals.
using FactorCosts = std::array<double, factor_kinds.size()>;

inline double total_of(const FactorCosts& costs) { return std::reduce(costs.begin(), costs.end()); }

struct Iteration {
  size_t knots = 0;
  FactorCosts costs{};
  int cg_iterations = 0;
};

/// Two pictures, row by row, of where the normal equations store numbers.
struct Sparsity {
  static constexpr size_t most_side = 96;

  size_t rows = 0, stored = 0;
  size_t corner_side = 0, whole_side = 0;
  std::vector<bool> corner{};  ///< The first rows and columns, number by number.
  std::vector<bool> whole{};   ///< All of them, in the order that the solver takes them.
};

/// Many knots are begun from fewer. The history and `failed_solves` cover those too.
struct DescentReport {
  linalg::SparseSolver solver = linalg::SparseSolver::eigen;
  std::vector<Iteration> history{};  ///< The first is the path as it was given.
  bool is_converged = false;
  size_t solves = 0;
  size_t failed_solves = 0;
  struct Seconds {
    double analysis = 0, factors = 0, assembly = 0, solves = 0;
  } seconds{};
  Sparsity sparsity{};
  /// Of the tool from a waypoint's or the log's place, if it passes any.
  std::optional<double> furthest_stray{};
};

struct Smoothing {
  Workspace workspace;  ///< With the smoothed move, and no log.
  TimedMove before{}, after{};
  DescentReport descent{};
  Device device = Device::cpu;
  double seconds = 0;
  double fit_error = 0;  ///< How far that move is from the knots, in joint space.
  std::vector<std::string> notes{};

  size_t knots() const { return descent.history.back().knots; }
  size_t iterations() const { return descent.history.size() - 1; }
  /// Empty if it converged.
  std::string why_unconverged() const;
};

/// Hears how many iterations are done, and may throw to stop them.
using Listener = std::function<void(size_t)>;

/// Smooths the workspace's log, or else its move, as `workspace.smoothing` asks. The result is a
/// move that has been timed and checked, and may have violations. Throws Error on settings that are
/// out of range, or a solver that cannot run.
Smoothing smooth(const Workspace& workspace, const ComputeOptions& compute,
                 const Listener& listener = {});

}  // namespace kinescope::smoothing
