#include "kernels/simulation/entries.hpp"

#include "kernels/simulation/rollout.hpp"
#include "kernels/simulation/runge_kutta.hpp"

namespace kinescope {

std::vector<KernelEntry> simulation_entries() {
  const auto stepping = [](const char* name, const char* summary) {
    return KernelEntry{.name = name,
                       .summary = summary,
                       .needs_inertia = true,
                       .inverts_mass = true,
                       .error_growth = 100,
                       .number_name = "dt"};
  };
  return {recorded_entry(stepping("rk4-step", "The state after one step of RK4"),
                         dynamics::record_rk4_step),
          recorded_entry(stepping("rk4-step-gradient", "That step's derivatives"),
                         dynamics::record_rk4_step_gradient),
          rollout_entry(), rollout_entry({.integrator = Integrator::rk4})};
}

}  // namespace kinescope
