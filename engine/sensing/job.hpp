#pragma once

#include "engine/compute/compute_options.hpp"
#include "engine/sensing/sensor.hpp"
#include "kernels/sensor/raster.hpp"

// What is settled before any ray is cast.
namespace kinescope {

/// What its chain ends in. Throws Error, naming the sensor and the setting or the stage.
sensor::Raster result_of(const Sensor& sensor);

/// For a job that casts that many and then ends.
KernelConfig config_for_rays(const ComputeOptions& compute, double rays);

}  // namespace kinescope
