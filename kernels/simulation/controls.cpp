#include "kernels/simulation/controls.hpp"

#include "kernels/simulation/rollout.hpp"

// These two list the same numbers in the same order.
namespace kinescope {

std::vector<double> rollout_parameters(const Tree& tree, const RolloutControls& controls) {
  std::vector<double> values{controls.step,
                             controls.time,
                             controls.duration,
                             controls.stop_damping,
                             controls.contact_stiffness,
                             controls.ground_friction,
                             controls.pull_stiffness};
  const auto add = [&](const std::vector<double>& part, size_t count) {
    const size_t end = values.size() + count;
    values.insert(values.end(), part.begin(), part.end());
    values.resize(end);
  };
  for (const auto* part : {&controls.start, &controls.goal}) add(*part, tree.position_count);
  for (const auto* part : {&controls.velocity, &controls.acceleration, &controls.stiffness,
                           &controls.damping, &controls.free_inertia})
    add(*part, tree.velocity_count);

  for (const glm::dvec3& part :
       {controls.payload_centre, controls.tool_wrench.force, controls.tool_wrench.moment})
    add({part.x, part.y, part.z}, 3);

  std::vector<double> pull(6);
  if (controls.pull) {
    const auto& [held, target] = *controls.pull;
    const auto [body, placement] = dynamics::constant_model(tree).links[held.link];
    const dynamics::Vec3 point = placement * dynamics::Vec3::from(held.point);
    pull = {point.x.constant(), point.y.constant(), point.z.constant(),
            target.x,           target.y,           target.z};
    pull.resize(6 + body);
    pull.push_back(1);
  }
  add(pull, 6 + tree.links.size() + 1);
  return values;
}

dynamics::Controls::Controls(const Model& model, const Vector& parameters) {
  auto next = parameters.begin();
  const auto take = [&](size_t count) {
    next += count;
    return Vector(next - count, next);
  };
  for (Scalar* number : {&step, &time, &duration, &stop_damping, &contact_stiffness,
                         &ground_friction, &pull_stiffness})
    *number = *next++;
  for (Vector* part : {&start, &goal}) *part = take(model.position_count);
  for (Vector* part : {&velocity, &acceleration, &stiffness, &damping, &free_inertia})
    *part = take(model.velocity_count);
  for (Vec3* part :
       {&payload_centre, &tool_wrench.linear, &tool_wrench.angular, &held_point, &pull_target})
    *part = Vec3::from(take(3), 0);
  is_held = take(model.bodies.size());
}

}  // namespace kinescope
