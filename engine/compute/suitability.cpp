#include "engine/compute/suitability.hpp"

namespace kinescope {

void check_suitability(const KernelEntry& entry, const Robot& robot) {
  if (!entry.needs_inertia) return;
  robot.require_joints();
  robot.require_masses(entry.name);
}

bool takes_wrench(const KernelEntry& entry, const Tree& tree) {
  return entry.needs_inertia &&
         std::ranges::count(entry.signature({tree, 0, Wrenches::at_frame}).inputs, "wrench",
                            &Port::name) > 0;
}

}  // namespace kinescope
