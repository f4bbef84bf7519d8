#include <xsimd/xsimd.hpp>

#include "kernels/planning/heat.hpp"

namespace kinescope::lanes {
namespace {

using Instructions = xsimd::avx512dq;
#include "kernels/planning/vector_crew.hpp"

}  // namespace

void run_heat_avx512(const Heat& heat, const CpuRig& rig) { run_crew(heat, rig, 0, 0); }

}  // namespace kinescope::lanes
