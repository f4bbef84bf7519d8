#pragma once

#include "engine/identification/fit.hpp"

namespace kinescope::identification {

/// Fills in the parameters, the base parameters and their counts. `any_motion` is from
/// `Squarer::of_any_motion`.
void list_estimates(const Unknowns& unknowns, const std::vector<Dense>& any_motion,
                    const LinearFit& fit, std::span<const double> values, Identification& found);

}  // namespace kinescope::identification
