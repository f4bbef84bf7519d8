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

std::vector<size_t> indices(size_t first, size_t end) {
  std::vector<size_t> all(end - first);
  std::iota(all.begin(), all.end(), first);
  return all;
}

/// The logarithm of how likely the log is if only these differ from the model, but for a constant.
double evidence_for(const Unknowns& unknowns, const LinearFit& fit, std::span<const size_t> free) {
  if (free.empty()) return 0;
  const Dense root = whitening(fit.information.part(free, free));
  const Dense explained = root * fit.pull.part(free, std::array{size_t{0}});
  const Dense change = root.transposed() * explained;
  double evidence = dot(explained, explained) / 2;
  for (size_t k = 0; k < free.size(); ++k) {
    const Unknown& unknown = unknowns[free[k]];
    // A change may be far smaller than its scale. Rotors need more proof, as they would take some
    // of the links' inertia out of the URDF.
    const double price = -std::log(root(k, k));
    evidence -= unknown.extra == acceleration ? price : std::min(price, 2.0);
    // Negative friction is no account of an offset.
    const double value = change(k) + unknown.model / unknown.scale;
    if (!unknown.extra || unknown.is_offset() || value >= 0) continue;
    double variance = 0;
    for (size_t i = k; i < root.rows; ++i) variance += root(i, k) * root(i, k);
    evidence -= value * value / variance / 2;
  }
  return evidence;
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

/// Of the equations, with that change from the model.
double squared_errors(const Dense& squares, Dense change) {
  change.values.push_back(1);
  ++change.rows;
  return dot(change, squares * change);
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
    const Dense change = covariance * normal.pull;
    for (size_t k = 0; const JointEquations& joint : joints) {
      const double spent = dot(covariance, joint.squares.part(unknowns, unknowns)) / variances[k];
      const double spare =
          std::max({joint.count - spent * joint.redundancy, (joint.count - spent) / 4, 1.0});
      const double variance = squared_errors(joint.squares, change) / spare;
      double least = least_variance_of(joint);
      // What is not noise does not average out, and the fit has hidden most of it.
      if (round + 1 == rounds) {
        const double systematic =
            10.0 * joint.count * (variance - 4 * joint.noise_variance(change));
        least = std::max(least, std::min(systematic, joint.most_bias * joint.most_bias));
      }
      variances[k++] = joint.redundancy * std::max(variance, least);
    }
  }
  return variances;
}

}  // namespace

double JointEquations::noise_variance(const Dense& change) const {
  return torque_variance + squared_errors(noise, change) / count;
}

LinearFit fit_linearly(const Unknowns& unknowns, const std::vector<JointEquations>& joints,
                       const Stream& stream) {
  const std::vector<double> variances = find_variances(joints);
  const Normal all(joints, &JointEquations::squares, variances);
  const Normal noise(joints, &JointEquations::noise, variances);
  const Dense unit = Dense::identity(all.pull.rows);

  // Against this bar, the determined directions are those whose eigenvalues are over one.
  // A payload has no good model to spoil, so all that is known of it counts.
  const Dense bar =
      (unknowns.is_payload() ? 1 : least_information) * unit + least_signal * noise.curvature;
  const Dense root = whitening(bar);
  // Noise in the rates would otherwise shrink every inertia.
  const linalg::Spectrum spectrum =
      spectrum_of(mapped(root, all.curvature - noise.curvature), stream);
  Dense change = spectrum.vectors.transposed() * (root * (all.pull - noise.pull));
  Dense pulls = change;
  for (size_t k = 0; const double value : spectrum.values) {
    if (value <= 1) pulls(k) = 0;
    double& pull = change(k++);
    const double doubt = value * least_information < ample_information ? 4 * value : 0;
    pull = value > 1 && pull * pull > doubt ? (pull - doubt / pull) / value : 0;
  }
  const Dense kept = spectrum.with([](double value) { return value > 1 ? value : 0; });

  LinearFit fit{.change = root.transposed() * (spectrum.vectors * change),
                .pull = bar * (root.transposed() * (spectrum.vectors * pulls)),
                .information = mapped(bar * root.transposed(), kept) + unit};
  fit.covariance = inverse_of(fit.information);
  fit.rank = std::ranges::count_if(spectrum.values, [](double value) { return value > 1; });
  return fit;
}

std::vector<JointEquations> without_offsets(const Unknowns& unknowns,
                                            std::vector<JointEquations> joints) {
  for (JointEquations& joint : joints) {
    for (size_t k = 0; k < unknowns.size(); ++k) {
      if (!unknowns[k].is_offset()) continue;
      for (size_t i = 0; i < joint.squares.rows; ++i) joint.squares(i, k) = joint.squares(k, i) = 0;
    }
  }
  return joints;
}

Account simplest_account(const Unknowns& unknowns, const LinearFit& fit, bool always_rotors) {
  std::vector<Account> accounts;
  for (unsigned bits = 0; bits < 16; ++bits) {
    const Account account{(bits & 1) != 0, (bits & 2) != 0, (bits & 4) != 0, (bits & 8) != 0};
    // Links must not take up friction that is too slight to prove.
    if (account.bodies && !account.losses && !unknowns.is_payload()) continue;
    if (account.rotors || !always_rotors) accounts.push_back(account);
  }
  std::vector<double> evidence(accounts.size());
  std::ranges::transform(accounts, evidence.begin(), [&](const Account& account) {
    return evidence_for(unknowns, fit, free_unknowns(unknowns, fit, account));
  });
  return accounts[std::ranges::max_element(evidence) - evidence.begin()];
}

std::vector<size_t> free_unknowns(const Unknowns& unknowns, const LinearFit& fit,
                                  const Account& account) {
  const std::array by_extra{account.losses, account.losses, account.rotors, account.offsets};
  std::vector<size_t> free;
  if (unknowns.is_payload() && !account.bodies) free.push_back(0);
  for (size_t first = 0; first < unknowns.size();) {
    const std::optional<Extra> extra = unknowns[first].extra;
    const std::vector<size_t> together = indices(first, first + (extra ? 1 : body_size));
    const bool is_open = extra != constant && std::ranges::all_of(together, [&](size_t k) {
                           return fit.leaves_open(k);
                         });
    if (!is_open && (extra ? by_extra[*extra] : account.bodies))
      free.insert(free.end(), together.begin(), together.end());
    first += together.size();
  }
  return free;
}

}  // namespace kinescope::identification
