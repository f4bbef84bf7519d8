#pragma once

#include <functional>

#include "kernels/lanes/tile.hpp"

namespace kinescope::lanes {

#include "kernels/planning/records.cuh"

/// The traced kinematics at a point, and along a line.
struct CpuRig {
  Tile<float> still, moving;
  const std::function<bool()>& is_over;
};

// Each is compiled for its own instruction set.
void run_heat_sse2(const Heat& heat, const CpuRig& rig);
void run_heat_avx2(const Heat& heat, const CpuRig& rig);
void run_heat_avx512(const Heat& heat, const CpuRig& rig);

}  // namespace kinescope::lanes
