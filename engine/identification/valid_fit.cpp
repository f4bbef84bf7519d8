#include <algorithm>
#include <cmath>
#include <limits>

#include "engine/identification/fit.hpp"
#include "kernels/runtime/profiler.hpp"

// The fit is convex: the linear fit's quadratic, and a log-det barrier on each pseudo-inertia. The
// barrier is zero until an eigenvalue falls to half the model's, so it moves nothing that need not
// move.

namespace kinescope::identification {
namespace {

constexpr double infinity = std::numeric_limits<double>::infinity();
/// How much more firmly an undetermined parameter is held to the model than the others are.
constexpr double firmness = 100;
constexpr double least_scalar = 1e-7;

/// A function of each eigenvalue. Its `guide` is a plain −log, which warns a step of a cone's side
/// long before the barrier does, and is faded out.
struct Barrier {
  double guide = 0;

  double at(double x) const {
    return x > 0 ? (x < 1 ? x - 1 - std::log(x) : 0) - guide * std::log(x) : infinity;
  }
  double slope(double x) const { return std::min(1 - 1 / x, 0.0) - guide / x; }
  /// The divided difference of the slope.
  double bend(double x, double y) const {
    if ((x < 1) != (y < 1)) return (slope(x) - slope(y)) / (x - y);
    return (guide + (x < 1 ? 1 : 0)) / (x * y);
  }
};

/// Unknowns that make a matrix with no negative eigenvalue: a body's ten, or one alone.
struct Cone {
  size_t first = 0;
  size_t size = 1;
  Dense root{};  ///< It takes the barrier's edge to the identity.

  Dense matrix(std::span<const double> values) const {
    return size == 1 ? Dense{1, 1, {values[0]}} : pseudo_inertia(values);
  }
  Dense matrix_in(const Dense& x) const { return matrix(std::span(x.values).subspan(first)); }

  /// With the trace, the guide is least at the identity.
  double cost(const Dense& x, const Barrier& barrier) const {
    double sum = barrier.guide * matrix_in(x).trace();
    for (const double value : spectrum_of(mapped(root, matrix_in(x))).values)
      sum += barrier.at(value);
    return sum;
  }

  void add_derivatives(const Dense& x, const Barrier& barrier, Dense& gradient,
                       Dense& hessian) const {
    const auto [values, vectors] = spectrum_of(mapped(root, matrix_in(x)));
    const Dense turn = vectors.transposed() * root;
    std::vector<Dense> rates;
    for (size_t a = 0; a < size; ++a) {
      BodyParameters unit{};
      unit[a] = 1;
      rates.push_back(mapped(turn, matrix(unit)));
      gradient(first + a) += barrier.guide * matrix(unit).trace();
    }
    for (size_t a = 0; a < size; ++a) {
      Dense bent = rates[a];
      for (size_t i = 0; i < bent.rows; ++i) {
        gradient(first + a) += barrier.slope(values[i]) * rates[a](i, i);
        for (size_t j = 0; j < bent.rows; ++j) bent(i, j) *= barrier.bend(values[i], values[j]);
      }
      for (size_t b = 0; b < size; ++b) hessian(first + a, first + b) += dot(bent, rates[b]);
    }
  }
};

struct Problem {
  Dense curvature;
  Dense best;  ///< Where the quadratic is least.
  std::vector<Cone> cones{};

  double cost(const Dense& x, const Barrier& barrier) const {
    const Dense away = x - best;
    double sum = dot(away, curvature * away) / 2;
    for (const Cone& cone : cones) sum += cone.cost(x, barrier);
    return sum;
  }

  /// One of Newton's steps. False if there is no more to gain.
  bool improve(Dense& x, const Barrier& barrier) const {
    Dense gradient = curvature * (x - best);
    Dense hessian = curvature;
    for (const Cone& cone : cones) cone.add_derivatives(x, barrier, gradient, hessian);
    const std::optional<Dense> step = solve(hessian, gradient);
    const double gain = step ? dot(*step, gradient) : 0;
    const double before = cost(x, barrier);
    for (int halvings = 0; halvings < 40 && gain > 0; ++halvings) {
      const double length = std::ldexp(1, -halvings);
      Dense next = x - length * *step;
      if (!(cost(next, barrier) < before - 0.1 * length * gain)) continue;
      x = std::move(next);
      return gain > barrier.guide + 1e-12;
    }
    return false;
  }

  Dense solution(bool is_rough, const Reporter& report_progress) const {
    Dense x{best.rows};
    for (const Cone& cone : cones) {
      const BodyParameters ball = parameters_of(Dense::identity(4));
      std::copy_n(ball.begin(), cone.size, &x(cone.first));
    }
    constexpr double fading = 10;
    const double faintest = is_rough ? 1 : 1e-5;
    constexpr int most_steps = 100;
    const int stages = 1 + std::log(1 + cost(x, {}) / x.rows / faintest) / std::log(fading);
    for (int left = stages; left >= (is_rough ? 1 : 0); --left) {
      report_progress(1 - 1.0 * left / stages);
      const Barrier barrier{left > 0 ? faintest * std::pow(fading, left - 1) : 0};
      for (int step = 0; step < most_steps; ++step) {
        if (!improve(x, barrier)) break;
      }
    }
    return x;
  }
};

}  // namespace

std::vector<double> fit_validly(const Unknowns& unknowns, const LinearFit& fit,
                                std::span<const size_t> free, bool is_rough,
                                const Reporter& report_progress) {
  const profiler::Range range(profiler::Domain::work, "fit valid inertias");
  std::vector<double> values = unknowns.model_values();
  if (free.empty()) return values;
  Dense curvature = fit.information.part(free, free);
  Dense model{free.size()};
  for (size_t k = 0; k < free.size(); ++k) {
    // In a move one way, an offset must be able to take up what friction cannot.
    if (fit.leaves_open(free[k]) && !unknowns[free[k]].is_offset()) curvature(k, k) += firmness;
    model(k) = unknowns[free[k]].model / unknowns[free[k]].scale;
  }
  const Dense root = whitening(curvature);
  const bool changes_links = !unknowns.is_payload() && !unknowns[free[0]].extra;
  const Dense pull = (changes_links ? fit.information * fit.change : fit.pull)
                         .part(free, std::array<size_t, 1>{0});
  Problem problem{curvature, model + root.transposed() * (root * pull)};
  for (size_t first = 0; first < free.size() && !unknowns[free[first]].is_offset();
       first += problem.cones.back().size) {
    const bool is_body = first + 1 < free.size() && !unknowns[free[first + 1]].extra;
    Cone& cone = problem.cones.emplace_back(first, is_body ? body_size : 1);
    cone.root = whitening(is_body ? 0.5 * floored(cone.matrix_in(model), least_share)
                                  : Dense{1, 1, {least_scalar}});
  }

  Dense x = problem.solution(is_rough, report_progress);
  for (const Cone& cone : problem.cones) {
    if (cone.size == 1 && x(cone.first) < 2 * least_scalar) x(cone.first) = 0;
  }
  for (size_t k = 0; k < free.size(); ++k) values[free[k]] = x(k) * unknowns[free[k]].scale;
  return values;
}

}  // namespace kinescope::identification
