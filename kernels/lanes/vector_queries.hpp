// Each query, on a tile of items. It is included as vector_lanes.hpp is.

// Each uses those before it.
// clang-format off
#include "kernels/lanes/vector_lanes.hpp"
#include "kernels/collision/clearance.cuh"
#include "kernels/field/potential.cuh"
// clang-format on

/// Flattened, so that what a query does not use of a surface or an approach is never computed.
template <class Record, void (*Find)(const Record&, Work&)>
__attribute__((flatten, noinline)) void run_lanes(const Tile<Real>& tile) {
  for (int first = 0; first < tile.count; first += lane_count) {
    const int count = tile.count - first < lane_count ? tile.count - first : lane_count;
    Work work{tile.inputs + first, tile.placed + first, tile.outputs + first,
              Mask::from_mask((1U << count) - 1), Placer{tile, count}};
    Find(*static_cast<const Record*>(tile.record), work);
  }
}

inline void run(Query query, const Tile<Real>& tile) {
  // clang-format off
  switch (query) {
    case Query::verdict: return run_lanes<World, find_verdict>(tile);
    case Query::motion_verdict: return run_lanes<World, find_motion_verdict>(tile);
    case Query::clearance: return run_lanes<World, find_clearance>(tile);
    case Query::cost: return run_lanes<World, find_cost>(tile);
    case Query::potential: return run_lanes<Field, find_potential>(tile);
    case Query::joint_field: return run_lanes<World, find_joint_field>(tile);
    case Query::cost_hessian:  // In two parts, so that the second is not compiled again.
      run_lanes<World, find_curvature>(tile);
      return run_lanes<World, find_cost>(tile);
  }
  // clang-format on
}
