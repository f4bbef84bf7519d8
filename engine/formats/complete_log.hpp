#pragma once

#include "engine/formats/readings.hpp"
#include "engine/motion/log.hpp"

namespace kinescope::formats {

/// Fills in the joints and the rates that tidy readings lack, with notes. Throws Error.
Log complete_log(Readings readings, const Robot& robot);

/// Whether the file gave all its joints' accelerations.
bool has_own_accelerations(const Log& log);

}  // namespace kinescope::formats
