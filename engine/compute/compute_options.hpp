#pragma once

#include "engine/io/folders.hpp"
#include "engine/tuning/store.hpp"
#include "kernels/runtime/kernel_config.hpp"

namespace kinescope {

/// Where and how the user wants kernels to run. What is left out is chosen to suit the job.
struct ComputeOptions {
  std::optional<Device> device{};
  std::optional<Precision> precision{};
  bool fast_math = false;
  int threads = 0;

  KernelConfig config(Device chosen, Precision usual = Precision::f64) const {
    return {.device = chosen,
            .precision = precision.value_or(usual),
            .fast_math = fast_math,
            .threads = threads,
            .stored_tuning = std::bind_front(&TuningStore::find, TuningStore()),
            .cache_folder = cache_folder() / "kernels"};
  }

  /// For a job that runs once on host arrays. The CPU finishes all but the largest before the CUDA
  /// driver has started.
  Device device_for_one_job(double operations) const {
    constexpr double worth_starting_cuda = 2e10;
    return device || operations > worth_starting_cuda ? choose_device(device) : Device::cpu;
  }
};

}  // namespace kinescope
