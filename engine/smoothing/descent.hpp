#pragma once

#include "engine/smoothing/knots.hpp"
#include "engine/smoothing/smoothing.hpp"

namespace kinescope::smoothing {

/// Moves the knots downhill by Levenberg and Marquardt's method, with the report's solver. It adds
/// to the report's history, and replaces its other figures.
void descend(const Workspace& workspace, const KernelConfig& config, Knots& knots,
             DescentReport& report, const Listener& listener);

}  // namespace kinescope::smoothing
