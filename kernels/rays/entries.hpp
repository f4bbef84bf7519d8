#pragma once

#include "kernels/rays/shot.hpp"
#include "kernels/runtime/registry.hpp"

namespace kinescope::rays {

/// What the registry's camera or lidar looks at. Its batch stands for the optics' size.
struct Sight {
  std::vector<Thing> things;
  std::variant<Camera, Lidar> optics;
  Placement pose{};
};

std::vector<KernelEntry> ray_entries();

/// With the tuning that is stored for the registry's kernel of its kind.
std::unique_ptr<Kernel> prepare(const SharedShot& shot, const KernelConfig& config);

}  // namespace kinescope::rays
