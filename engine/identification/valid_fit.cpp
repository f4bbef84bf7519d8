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

double barrier(double x) { return x >= 1 ? 0 : x > 0 ? x - 1 - std::log(x) : infinity; }
double slope(double x) { return x >= 1 ? 0 : 1 - 1 / x; }

/// The divided difference of the slope.
double bend(double x, double y) {
  if (x < 1 && y < 1) return 1 / (x * y);
  return x >= 1 && y >= 1 ? 0 : (slope(x) - slope(y)) / (x - y);
}

/// Unknowns that make a matrix with no negative eigenvalue: a body's ten, or one alone.
struct Cone {
  size_t first = 0;
  size_t size = 1;
  Dense least{};  ///< The model's matrix, or a solid one near it.
  Dense root{};   ///< It takes the barrier's edge to the identity.

  Dense matrix(std::span<const double> values) const {
    return size == 1 ? Dense{1, 1, {values[0]}} : pseudo_inertia(values);
  }
  linalg::Spectrum spectrum(const Dense& x) const {
    return spectrum_of(mapped(root, matrix(std::span(x.values).subspan(first))));
  }
  Dense widened(double by) const { return least + by * Dense::identity(least.rows); }

  void add_derivatives(const Dense& x, double weight, Dense& gradient, Dense& hessian) const {
    const auto [values, vectors] = spectrum(x);
    if (values[0] >= 1) return;
    const Dense turn = vectors.transposed() * root;
    std::vector<Dense> rates;
    for (size_t a = 0; a < size; ++a) {
      BodyParameters unit{};
      unit[a] = 1;
      rates.push_back(mapped(turn, matrix(unit)));
    }
    for (size_t a = 0; a < size; ++a) {
      Dense bent = rates[a];
      for (size_t i = 0; i < bent.rows; ++i) {
        gradient(first + a) += weight * slope(values[i]) * rates[a](i, i);
        for (size_t j = 0; j < bent.rows; ++j) bent(i, j) *= bend(values[i], values[j]);
      }
      for (size_t b = 0; b < size; ++b)
        hessian(first + a, first + b) += weight * dot(bent, rates[b]);
    }
  }
};

struct Problem {
  Dense curvature;
  Dense best;  ///< Where the quadratic is least.
  std::vector<Cone> cones{};

  double cost(const Dense& x, double weight) const {
    const Dense away = x - best;
    double sum = dot(away, curvature * away) / 2;
    for (const Cone& cone : cones) {
      for (const double value : cone.spectrum(x).values) sum += weight * barrier(value);
    }
    return sum;
  }

  /// One of Newton's steps. False if there is no more to gain.
  bool improve(Dense& x, double weight, double tolerance) const {
    Dense gradient = curvature * (x - best);
    Dense hessian = curvature;
    for (const Cone& cone : cones) cone.add_derivatives(x, weight, gradient, hessian);
    const std::optional<Dense> step = solve(hessian, gradient);
    const double gain = step ? dot(*step, gradient) : 0;
    if (gain < tolerance) return false;
    const double before = cost(x, weight);
    for (int halvings = 0; halvings < 40; ++halvings) {
      const double length = std::ldexp(1, -halvings);
      Dense next = x - length * *step;
      if (!(cost(next, weight) < before - 0.1 * length * gain)) continue;
      x = std::move(next);
      return true;
    }
    return false;
  }

  /// From a barrier that is wide and heavy, so that no step runs into a cone's side unawares.
  Dense solution() {
    Dense x{best.rows};
    for (Cone& cone : cones) {
      const Dense inside = cone.widened(1);
      cone.size == 1 ? std::ranges::copy(inside.values, &x(cone.first)).out
                     : std::ranges::copy(parameters_of(inside), &x(cone.first)).out;
    }
    const double gap = dot(x - best, curvature * (x - best));
    constexpr int stages = 17;
    constexpr int most_steps = 50;
    for (int stage = 0; stage <= stages; ++stage) {
      const double width = stage < stages ? std::pow(3, -stage) : 0;
      const double weight = 1 + gap * width * width;
      for (Cone& cone : cones) cone.root = whitening(0.5 * cone.widened(width));
      for (int step = 0; step < most_steps; ++step) {
        if (!improve(x, weight, stage < stages ? 0.01 * weight : 1e-14)) break;
      }
    }
    return x;
  }
};

}  // namespace

std::vector<double> fit_validly(const Unknowns& unknowns, const LinearFit& fit,
                                std::span<const size_t> free) {
  const profiler::Range range(profiler::Domain::work, "fit valid inertias");
  Dense curvature = fit.information.part(free, free);
  Dense model{free.size()};
  for (size_t k = 0; k < free.size(); ++k) {
    if (fit.leaves_open(free[k])) curvature(k, k) += firmness;
    model(k) = unknowns[free[k]].model / unknowns[free[k]].scale;
  }
  const Dense root = whitening(curvature);
  const Dense pull = (fit.information * fit.change).part(free, std::array<size_t, 1>{0});
  Problem problem{curvature, model + root.transposed() * (root * pull)};
  for (size_t first = 0; first < free.size(); first += problem.cones.back().size) {
    const bool is_body = first + 1 < free.size() && !unknowns[free[first + 1]].extra;
    problem.cones.push_back(
        is_body ? Cone{first, body_size,
                       floored(pseudo_inertia(std::span(model.values).subspan(first)), least_share)}
                : Cone{first, 1, {1, 1, {least_scalar}}});
  }

  Dense x = problem.solution();
  for (const Cone& cone : problem.cones) {
    if (cone.size == 1 && x(cone.first) < 2 * least_scalar) x(cone.first) = 0;
  }
  std::vector<double> values(unknowns.size());
  for (size_t k = 0; k < values.size(); ++k) values[k] = unknowns[k].model;
  for (size_t k = 0; k < free.size(); ++k) values[free[k]] = x(k) * unknowns[free[k]].scale;
  return values;
}

}  // namespace kinescope::identification
