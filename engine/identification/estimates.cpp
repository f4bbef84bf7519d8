#include "engine/identification/estimates.hpp"

#include <algorithm>
#include <cmath>

namespace kinescope::identification {
namespace {

/// Of a body's parameters, those that come late here are the ones that its parent's absorb.
constexpr std::array<size_t, body_size> leading_order{9, 4, 5, 7, 8, 6, 1, 2, 3, 0};

/// Each joint counts alike, however large its torques.
Dense structure_of(const Unknowns& unknowns, const std::vector<Dense>& any_motion) {
  Dense sum{unknowns.size() + 1, unknowns.size() + 1};
  for (size_t k = 0; k < any_motion.size(); ++k) {
    const Dense own = unknowns.reduce(any_motion[k], k);
    const double size = own.trace() - own.values.back();
    if (size > 0) sum = std::move(sum) + (1 / size) * own;
  }
  return sum;
}

/// A row of the reduced echelon form: the unknown that leads it, and a factor for each unknown.
struct Combination {
  size_t leader = 0;
  Dense factors;
};

/// By Gauss-Jordan elimination, from the root outward.
std::vector<Combination> combinations_of(const Unknowns& unknowns, Dense rows) {
  // A quarter turn that a URDF rounds to four decimals still counts as one.
  constexpr double negligible = 1e-9;
  std::vector<size_t> leaders;
  for (size_t place = 0; place < unknowns.size(); ++place) {
    const size_t k = unknowns[place].extra
                         ? place
                         : place - place % body_size + leading_order[place % body_size];
    const double pivot = rows(k, k);
    if (pivot < negligible) continue;
    leaders.push_back(k);
    // The matrix is symmetric, so its columns serve as the rows.
    for (size_t i = 0; i < rows.rows; ++i) rows(i, k) /= pivot;
    for (size_t j = 0; j < rows.columns; ++j) {
      const double factor = j == k ? 0 : rows(k, j);
      for (size_t i = 0; i < rows.rows; ++i) rows(i, j) -= factor * rows(i, k);
    }
  }
  std::vector<Combination> all;
  for (const size_t leader : leaders) {
    Dense factors{unknowns.size()};
    for (size_t i = 0; i < factors.rows; ++i)
      factors(i) = std::abs(rows(i, leader)) < 1e-6 ? 0 : rows(i, leader);
    all.push_back({leader, std::move(factors)});
  }
  return all;
}

Estimate estimate_of(const Unknowns& unknowns, const Combination& combination, const LinearFit& fit,
                     std::span<const double> values) {
  const auto& [leader, factors] = combination;
  const Unknown& lead = unknowns[leader];
  const double variance = dot(factors, fit.covariance * factors);
  Estimate estimate{.name = lead.name,
                    .unit = lead.unit,
                    .link = lead.link,
                    .deviation = lead.scale * std::sqrt(variance),
                    .standing = variance < 0.1 * dot(factors, factors) ? Standing::determined
                                                                       : Standing::undetermined,
                    .terms = {{lead.name, 1}}};
  for (size_t k = 0; k < factors.rows; ++k) {
    const double factor = factors(k) * lead.scale / unknowns[k].scale;
    estimate.model += factor * unknowns[k].model;
    estimate.value += factor * values[k];
    if (k != leader && factor != 0) estimate.terms.emplace_back(unknowns[k].name, factor);
  }
  return estimate;
}

}  // namespace

void list_estimates(const Unknowns& unknowns, const std::vector<Dense>& any_motion,
                    const LinearFit& fit, std::span<const double> values, Identification& found) {
  for (size_t k = 0; k < unknowns.size(); ++k) {
    const Unknown& unknown = unknowns[k];
    found.parameters.push_back({unknown.name, unknown.unit, unknown.link, unknown.model, values[k],
                                unknown.scale * std::sqrt(fit.covariance(k, k)),
                                fit.leaves_open(k) ? Standing::undetermined : Standing::combined});
  }
  for (const Combination& combination :
       combinations_of(unknowns, structure_of(unknowns, any_motion))) {
    const Estimate& base =
        found.base_parameters.emplace_back(estimate_of(unknowns, combination, fit, values));
    if (base.terms.size() == 1 && base.standing == Standing::determined)
      found.parameters[combination.leader].standing = Standing::determined;
    if (!unknowns[combination.leader].extra) ++found.inertial_count;
  }
  found.determined_count = std::min(fit.rank, found.base_parameters.size());
}

}  // namespace kinescope::identification
