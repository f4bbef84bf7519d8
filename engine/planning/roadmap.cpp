#include "engine/planning/planner.hpp"
#include "kernels/runtime/error.hpp"

namespace kinescope::planning {

std::unique_ptr<Planner> make_roadmap(const Toolkit& /*toolkit*/) {
  throw Error("This planner is not built yet.");
}

}  // namespace kinescope::planning
