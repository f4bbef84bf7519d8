#pragma once

#include "engine/identification/unknowns.hpp"

// Least squares, in the unknowns' scaled changes from the model.
namespace kinescope::identification {

/// One coordinate's equations.
struct JointEquations {
  size_t coordinate = 0;
  size_t count = 0;
  Dense squares;  ///< As `Unknowns::reduce` gives them.
  Dense noise;    ///< The part of those that noise in the rates makes.
  double least_variance = 0;
  double redundancy = 1;  ///< How many equations in a row say as much as one independent one.
};

/// What the log says, with no regard to what is physically possible.
struct LinearFit {
  Dense change;       ///< Zero along undetermined directions.
  Dense information;  ///< The inverse of the covariance.
  Dense covariance;   ///< Undetermined directions have a variance of one.
  size_t rank = 0;    ///< Determined directions.

  bool leaves_open(size_t unknown) const { return covariance(unknown, unknown) > 0.99; }
};

/// Each joint is weighed by its own errors. The stream's device finds the determined directions.
LinearFit fit_linearly(const std::vector<JointEquations>& joints, const Stream& stream);

/// The simplest account of a payload that the log bears out: the unknowns that it needs to change.
std::vector<size_t> payload_unknowns(const Unknowns& unknowns, const LinearFit& fit);
/// Those of the bodies and the joints' parameters that the log says anything of.
std::vector<size_t> informed_unknowns(const Unknowns& unknowns, const LinearFit& fit);

/// Each unknown's value in its own units: the nearest to the fit for which every body is real and
/// no joint's parameter is negative. Those that are not `free` are the model's. A rough fit is
/// quicker, and predicts the log as well, but does not keep to the model where the log says
/// nothing.
std::vector<double> fit_validly(const Unknowns& unknowns, const LinearFit& fit,
                                std::span<const size_t> free, bool is_rough,
                                const Reporter& report_progress);

}  // namespace kinescope::identification
