#include "kernels/dynamics/recording.hpp"

#include <algorithm>

#include "kernels/runtime/error.hpp"

namespace kinescope::dynamics {

Recording::Recording(trace::Function& recorded, const Subject& given, const Vector& parameters,
                     const Tuning& tuning)
    : function(recorded),
      subject(given),
      method(static_cast<Method>(tuning.method)),
      model(build_model(given.tree, parameters, given.convention)),
      q(with_quaternions_rotated(function.input(position_port(given.tree, "q")), 1)),
      freedoms(model.velocity_count) {
  model.team = function.team();
}

std::vector<ExternalWrench> Recording::wrenches() {
  std::vector<ExternalWrench> all;
  const auto add = [&](int link, const Vector& values, size_t first) {
    all.push_back({link, {Vec3::from(values, first), Vec3::from(values, first + 3)}});
  };
  if (subject.wrenches == Wrenches::at_frame)
    add(subject.frame, function.input({"wrench", {6}}), 0);
  if (subject.wrenches == Wrenches::at_each_link) {
    const Vector values = function.input({"wrench", {model.links.size(), 6}});
    for (int link = 0; link < std::ssize(model.links); ++link)
      add(link, values, 6 * size_t{1} * link);
  }
  return all;
}

double Recording::time_step() const {
  const double step = subject.number.value_or(0.001);
  if (!(step > 0 && step <= 1e6))
    throw Error("dt is {}, and must be a positive number of seconds.", step);
  return step;
}

void Recording::give_positions(const char* name, Vector values) {
  function.output(position_port(subject.tree, name),
                  with_quaternions_rotated(std::move(values), 3));
}

Vector Recording::with_quaternions_rotated(Vector positions, int by) const {
  for (const Link& link : subject.tree.links) {
    if (subject.convention != Convention::mujoco || !link.joint.has_quaternion()) continue;
    const auto end = positions.begin() + link.joint.q_index + link.joint.position_count();
    std::rotate(end - 4, end - 4 + by, end);
  }
  return positions;
}

KernelEntry recorded_entry(KernelEntry entry, void (*record)(Recording&)) {
  return traced_entry(std::move(entry), [record](trace::Function& function, const Subject& subject,
                                                 const Vector& parameters, const Tuning& tuning) {
    Recording recording(function, subject, parameters, tuning);
    record(recording);
  });
}

}  // namespace kinescope::dynamics
