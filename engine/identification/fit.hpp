#pragma once

#include "engine/identification/unknowns.hpp"

// Least squares, in the unknowns' scaled changes from the model.
namespace kinescope::identification {

/// One coordinate's equations.
struct JointEquations {
  size_t coordinate = 0;
  size_t count = 0;
  Dense squares;               ///< As `Unknowns::reduce` gives them.
  Dense noise;                 ///< The part of those that noise in the rates makes.
  double torque_variance = 0;  ///< Of the noise in the logged torque.
  double least_variance = 0;
  double most_bias = 0;   ///< The largest error that is put down to how the log was made.
  double redundancy = 1;  ///< How many equations in a row say as much as one independent one.

  /// Of an equation, from the noise in torques and rates alone, with that change from the model.
  double noise_variance(const Dense& change) const;
};

/// What the log says, with no regard to what is physically possible.
struct LinearFit {
  Dense change;  ///< Zero along undetermined directions, and cautious along weak ones.
  Dense pull;  ///< The log's own, with no such caution: the likeliest change is covariance × pull.
  Dense information;  ///< The inverse of the covariance.
  Dense covariance;   ///< Undetermined directions have a variance of one.
  size_t rank = 0;    ///< Determined directions.

  bool leaves_open(size_t unknown) const { return covariance(unknown, unknown) > 0.99; }
};

/// Each joint is weighed by its own errors. The stream's device finds the determined directions.
LinearFit fit_linearly(const Unknowns& unknowns, const std::vector<JointEquations>& joints,
                       const Stream& stream);

/// Equations in which the offsets are zero.
std::vector<JointEquations> without_offsets(const Unknowns& unknowns,
                                            std::vector<JointEquations> joints);

/// What differs from the model. A payload's mass always does.
struct Account {
  bool bodies = true;  ///< The links, or a payload's centre and size.
  bool losses = true;
  bool rotors = true;
  bool offsets = true;
};

/// The one that the log bears out best, with a price on each unknown.
Account simplest_account(const Unknowns& unknowns, const LinearFit& fit, bool always_rotors);
/// The account's offsets, and its bodies and joints' parameters that the log says anything of.
std::vector<size_t> free_unknowns(const Unknowns& unknowns, const LinearFit& fit,
                                  const Account& account);

/// Each unknown's value in its own units: the nearest to the fit for which every body is real and
/// no friction or rotor is negative. Those that are not `free` are the model's. A rough fit is
/// quicker, and predicts the log as well, but does not keep to the model where the log says
/// nothing.
std::vector<double> fit_validly(const Unknowns& unknowns, const LinearFit& fit,
                                std::span<const size_t> free, bool is_rough,
                                const Reporter& report_progress);

}  // namespace kinescope::identification
