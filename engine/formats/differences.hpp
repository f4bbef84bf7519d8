#pragma once

#include "engine/formats/readings.hpp"

// Calculus on a logged column. Times may be uneven, and the column may have gaps.

namespace kinescope::formats {

std::vector<size_t> rows_with_values(const Column& column);

/// The first or second derivative, to second order in the step, with the column's own gaps.
Column derivative(std::span<const double> time, const Column& column, int order);

/// With straight lines, and with the nearest value at each end. It needs one value.
void fill_gaps(std::span<const double> time, Column& column);

}  // namespace kinescope::formats
