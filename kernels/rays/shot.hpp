#pragma once

#include <variant>

#include "kernels/rays/scenery.hpp"
#include "kernels/runtime/compile.hpp"
#include "kernels/runtime/kernel.hpp"

namespace kinescope::rays {

/// A sensor before some scenery. Its kernel reads it at each launch, which gives the picture's
/// size. Its owner may change it meanwhile, but not to the other kind of optics.
struct Shot {
  std::shared_ptr<const Scenery> scenery;
  std::variant<Camera, Lidar> optics;
  Placement pose{};

  bool is_lidar() const { return std::holds_alternative<Lidar>(optics); }
  ShotRecord record(const Arguments& arguments) const;
};

using SharedShot = std::shared_ptr<const Shot>;

Signature shot_signature(bool is_lidar);

std::unique_ptr<Kernel> make_cpu_kernel(SharedShot shot, const KernelConfig& config);

CompileRequest cuda_source(bool is_lidar, const KernelConfig& config);
std::unique_ptr<Kernel> make_gpu_kernel(SharedShot shot, const KernelConfig& config);

}  // namespace kinescope::rays
