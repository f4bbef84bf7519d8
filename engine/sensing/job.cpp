#include "engine/sensing/job.hpp"

#include "engine/sensing/mounting.hpp"
#include "kernels/runtime/error.hpp"
#include "kernels/sensor/chain.hpp"

namespace kinescope {

sensor::Raster result_of(const Sensor& sensor) {
  check_settings(sensor);
  try {
    return sensor::rasters_of(source_of(sensor.optics), sensor.chain).back();
  } catch (const Error& error) {
    throw Error("The chain of '{}' cannot run. {}", sensor.name, error.what());
  }
}

KernelConfig config_for_rays(const ComputeOptions& compute, double rays) {
  // A few cores cast 50 million in the time that CUDA takes to start and compile.
  constexpr double operations_in_a_ray = 400;
  KernelConfig config = compute.config(compute.device_for_one_job(operations_in_a_ray * rays));
  config.precision = Precision::f32;
  return config;
}

}  // namespace kinescope
