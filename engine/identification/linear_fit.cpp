#include <algorithm>
#include <cmath>
#include <numeric>

#include "engine/identification/fit.hpp"
#include "kernels/linalg/cusolver.hpp"

namespace kinescope::identification {
namespace {

// A direction is determined if the log gives it to a fifth of its scale, and if the motion along it
// is three times the noise in the rates. These are the squares.
constexpr double least_information = 25;
constexpr double least_signal = 10;
/// One with less than this moves only by what stands out from twice its deviation, so that a poor
/// log does not spoil a good model.
constexpr double ample_information = 2500;
/// Beyond this from a joint, rounding would pass for information.
constexpr double most_information = 2e11;

constexpr std::array<size_t, 1> only_column{0};

std::vector<size_t> indices(size_t first, size_t end) {
  std::vector<size_t> all(end - first);
  std::iota(all.begin(), all.end(), first);
  return all;
}

/// Half the sum of squared errors is ½ xᵀ `curvature` x − `pull`ᵀ x, and a constant.
struct Normal {
  Dense curvature;
  Dense pull;

  Normal(const std::vector<JointEquations>& joints, Dense JointEquations::* part,
         std::span<const double> variances) {
    Dense sum{joints[0].squares.rows, joints[0].squares.rows};
    for (size_t k = 0; k < joints.size(); ++k)
      sum = std::move(sum) + (1 / variances[k]) * (joints[k].*part);
    const std::vector<size_t> unknowns = indices(0, sum.rows - 1);
    curvature = sum.part(unknowns, unknowns);
    pull = -1 * sum.part(unknowns, std::array{unknowns.size()});
  }
};

double least_variance_of(const JointEquations& joint) {
  const double information = joint.squares.trace() - joint.squares.values.back();
  return std::max(joint.least_variance, information / most_information);
}

Dense inverse_of(const Dense& symmetric) {
  const Dense root = whitening(symmetric);
  return root.transposed() * root;
}

/// Of one independent equation of each joint. Weights and errors are found from each other in turn.
std::vector<double> find_variances(const std::vector<JointEquations>& joints) {
  constexpr int rounds = 6;
  const size_t size = joints[0].squares.rows - 1;
  const std::vector<size_t> unknowns = indices(0, size);
  std::vector<double> variances;
  variances.reserve(joints.size());
  for (const JointEquations& joint : joints)
    variances.push_back(
        std::max(joint.squares(size, size) / joint.count, least_variance_of(joint)));

  for (int round = 0; round < rounds; ++round) {
    const Normal normal(joints, &JointEquations::squares, variances);
    const Dense covariance = inverse_of(normal.curvature + Dense::identity(size));
    Dense change = covariance * normal.pull;
    change.values.push_back(1);
    ++change.rows;
    for (size_t k = 0; const JointEquations& joint : joints) {
      const double spent = dot(covariance, joint.squares.part(unknowns, unknowns)) / variances[k];
      const double spare =
          std::max({joint.count - spent * joint.redundancy, (joint.count - spent) / 4, 1.0});
      variances[k++] = joint.redundancy * std::max(dot(change, joint.squares * change) / spare,
                                                   least_variance_of(joint));
    }
  }
  return variances;
}

/// The logarithm of how likely the log is if only these differ from the model, but for a constant.
double evidence_for(const LinearFit& fit, std::span<const size_t> free) {
  const Dense root = whitening(fit.information.part(free, free));
  const Dense explained = root * (fit.information * fit.change).part(free, only_column);
  double evidence = dot(explained, explained) / 2;
  for (size_t k = 0; k < root.rows; ++k) evidence += std::log(root(k, k));
  return evidence;
}

}  // namespace

LinearFit fit_linearly(const std::vector<JointEquations>& joints, const Stream& stream) {
  const std::vector<double> variances = find_variances(joints);
  const Normal all(joints, &JointEquations::squares, variances);
  const Normal noise(joints, &JointEquations::noise, variances);
  const Dense unit = Dense::identity(all.pull.rows);

  // Against this bar, the determined directions are those whose eigenvalues are over one.
  const Dense bar = least_information * unit + least_signal * noise.curvature;
  const Dense root = whitening(bar);
  // Noise in the rates would otherwise shrink every inertia.
  const linalg::Spectrum spectrum =
      spectrum_of(mapped(root, all.curvature - noise.curvature), stream);
  Dense change = spectrum.vectors.transposed() * (root * (all.pull - noise.pull));
  for (size_t k = 0; const double value : spectrum.values) {
    double& pull = change(k++);
    const double doubt = value * least_information < ample_information ? 4 * value : 0;
    pull = value > 1 && pull * pull > doubt ? (pull - doubt / pull) / value : 0;
  }
  const Dense kept = spectrum.with([](double value) { return value > 1 ? value : 0; });

  LinearFit fit{.change = root.transposed() * (spectrum.vectors * change),
                .information = mapped(bar * root.transposed(), kept) + unit};
  fit.covariance = inverse_of(fit.information);
  fit.rank = std::ranges::count_if(spectrum.values, [](double value) { return value > 1; });
  return fit;
}

std::vector<size_t> payload_unknowns(const Unknowns& unknowns, const LinearFit& fit) {
  std::vector<std::vector<size_t>> accounts;
  for (const size_t count : {size_t{1}, body_size}) {
    accounts.push_back(indices(0, count));
    accounts.push_back(indices(0, count));
    for (size_t k = body_size; k < unknowns.size(); ++k) {
      if (!fit.leaves_open(k)) accounts.back().push_back(k);
    }
  }
  return std::ranges::max(accounts, {}, [&](const auto& free) { return evidence_for(fit, free); });
}

std::vector<size_t> informed_unknowns(const Unknowns& unknowns, const LinearFit& fit) {
  std::vector<size_t> free;
  for (size_t first = 0; first < unknowns.size();) {
    const std::vector<size_t> together =
        indices(first, first + (unknowns[first].extra ? 1 : body_size));
    if (!std::ranges::all_of(together, [&](size_t k) { return fit.leaves_open(k); }))
      free.insert(free.end(), together.begin(), together.end());
    first += together.size();
  }
  return free;
}

}  // namespace kinescope::identification
