#include <xsimd/xsimd.hpp>

#include "kernels/planning/heat.hpp"

namespace kinescope::lanes {
namespace {

using Instructions = xsimd::fma3<xsimd::avx2>;
#include "kernels/planning/vector_crew.hpp"

}  // namespace

void run_heat_avx2(const Heat& heat, const CpuRig& rig) { run_crew(heat, rig, 0, 0); }

}  // namespace kinescope::lanes
