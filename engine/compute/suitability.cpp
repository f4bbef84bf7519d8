#include "engine/compute/suitability.hpp"

#include "kernels/runtime/error.hpp"

namespace kinescope {

void check_suitability(const KernelEntry& entry, const Robot& robot) {
  if (!entry.needs_inertia) return;
  if (robot.tree.velocity_count == 0)
    throw Error("{} has no joints that move. --floating frees its base.", robot.name);
  if (!robot.has_inertia) {
    throw Error("{}: {} needs masses. Give its links <inertial> elements.", robot.path.string(),
                entry.name);
  }
}

bool takes_wrench(const KernelEntry& entry, const Tree& tree) {
  return entry.needs_inertia &&
         std::ranges::count(entry.signature({tree, 0, Wrenches::at_frame}).inputs, "wrench",
                            &Port::name) > 0;
}

}  // namespace kinescope
