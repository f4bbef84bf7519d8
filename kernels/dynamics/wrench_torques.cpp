#include "kernels/dynamics/wrench_torques.hpp"

#include "kernels/dynamics/recording.hpp"

namespace kinescope {
namespace {

using namespace dynamics;

void record(trace::Function& function, const Subject& subject, const Vector& parameters,
            const Tuning& tuning) {
  Recording it(function, subject, parameters, tuning);
  const Vector given = function.parameters(std::vector<double>(6));
  const ExternalWrench wrench{subject.frame, {Vec3::from(given, 0), Vec3::from(given, 3)}};
  it.model.gravity = {};
  it.give("tau", inverse_dynamics(it.model, it.q, it.zeros, it.zeros,
                                  body_forces(it.model, it.q, {wrench})));
}

}  // namespace

KernelEntry wrench_torques_entry() { return traced_entry({.name = "wrench-torques"}, record); }

std::vector<double> wrench_parameters(const Tree& tree, const ToolWrench& wrench) {
  std::vector<double> values = live_parameters(tree);
  for (const glm::dvec3& part : {wrench.force, wrench.moment})
    values.insert(values.end(), {part.x, part.y, part.z});
  return values;
}

}  // namespace kinescope
