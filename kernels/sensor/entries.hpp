#pragma once

#include "kernels/runtime/registry.hpp"
#include "kernels/sensor/back_ends.hpp"

namespace kinescope::sensor {

/// What one of the registry's kernels does, and to what, unless it is told otherwise.
struct Specimen {
  std::string name;
  std::string summary;
  Raster input;
  std::vector<Stage> stages;
};

const std::vector<Specimen>& specimens();

/// Throws Error unless a beam can have that radius.
int beam_side_of(double radius);

/// One for each of those.
std::vector<KernelEntry> stage_entries();

/// With the tuning that is stored for the registry's kernel of its name, if it is of that shape.
std::unique_ptr<Kernel> prepare(const SharedPass& pass, const KernelConfig& config);

}  // namespace kinescope::sensor
