#pragma once

#include "engine/formats/readings.hpp"

// Rates of a logged column whose noise plain differences would blow up.

namespace kinescope::formats {

/// The standard deviation of a column's noise or rounding. Zero if it has none that can be told
/// from motion, as when it is short or coarse, or when that would be more than `most`.
double noise_of(std::span<const double> time, const Column& column, double most);

struct Rates {
  Column values;
  double noise = 0;  ///< What is left of it.
  bool is_smoothed = false;
};

/// As `derivative`, but averaged over as long as it takes to quiet that noise. The weights are all
/// positive, so that only noise can take a rate past the truth's peak.
Rates quiet_derivative(std::span<const double> time, const Column& column, int order, double noise);

}  // namespace kinescope::formats
