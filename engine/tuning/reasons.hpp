#pragma once

#include "engine/tuning/tuner.hpp"

namespace kinescope {

/// The winner with one knob changed: to the default's value, or else to the best other one that was
/// tried beside it, or else to the next. None if the knob has one value.
std::optional<Tuning> rival_for(const Knob& knob, const TuneResult& result);

/// What a launch asks of its device.
struct Footprint {
  Tuning tuning;
  size_t batch = 1;
  size_t bytes = 0;
  size_t operations = 0;  ///< For each item.
  // On a GPU
  std::optional<Occupancy> occupancy{};
  size_t multiprocessors = 0;
};

Footprint footprint_of(const Kernel& kernel, const Arguments& arguments);

/// In words, what changes from the winner's launch to that of its rival for a knob.
std::string cause_of(const Knob& knob, const Footprint& winner, const Footprint& rival);

/// "1.31× as long", "no slower".
std::string effect_text(const Reason& reason);

}  // namespace kinescope
