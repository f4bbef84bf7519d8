#include <xsimd/xsimd.hpp>

#include "kernels/planning/heat.hpp"

namespace kinescope::lanes {
namespace {

using Instructions = xsimd::sse2;
#include "kernels/planning/vector_crew.hpp"

}  // namespace

void run_heat_sse2(const Heat& heat, const CpuRig& rig) { run_crew(heat, rig, 0, 0); }

}  // namespace kinescope::lanes
