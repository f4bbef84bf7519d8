#pragma once

#include "engine/tuning/record.hpp"

namespace kinescope {

/// The best time for each pair of values of two knobs.
void draw_heat_map(std::span<const Trial> trials, const Knob& across, const Knob& down);

/// Every trial's time, in the order tried, with the best so far.
void draw_trial_scatter(std::span<const Trial> trials, std::span<const Knob> knobs);

}  // namespace kinescope
