#include "kernels/lanes/lane_text.hpp"

namespace kinescope::lanes {

// clang-format off
const std::string_view records_text =
#include "kernels/collision/records.cuh.inc"
#include "kernels/field/records.cuh.inc"
    ;

const std::string_view thread_text =
#include "kernels/lanes/one_lane.cuh.inc"
#include "kernels/lanes/thread_lane.cuh.inc"
    ;

const std::string_view collision_text =
#include "kernels/lanes/work.cuh.inc"
#include "kernels/collision/algebra.cuh.inc"
#include "kernels/collision/surface.cuh.inc"
#include "kernels/collision/convex.cuh.inc"
#include "kernels/collision/separation.cuh.inc"
#include "kernels/collision/site.cuh.inc"
#include "kernels/collision/sweep.cuh.inc"
#include "kernels/collision/shortlist.cuh.inc"
#include "kernels/collision/verdicts.cuh.inc"
    ;

const std::string_view queries_text =
#include "kernels/collision/clearance.cuh.inc"
#include "kernels/field/potential.cuh.inc"
    ;
// clang-format on

}  // namespace kinescope::lanes
