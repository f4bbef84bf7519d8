#include "kernels/dynamics/traced_entry.hpp"

#include <numbers>

#include "kernels/dynamics/inverse_mass.hpp"
#include "kernels/portable/blueprint.hpp"
#include "kernels/runtime/error.hpp"
#include "kernels/trace/traced_kernel.hpp"

namespace kinescope {
namespace {

void check_size(const KernelEntry& entry, const Tree& tree) {
  const int most = entry.is_cubic ? most_freedoms / 2 : most_freedoms;
  if ((entry.inverts_mass || entry.is_square || entry.is_cubic) && tree.velocity_count > most) {
    throw Error("{} takes robots of up to {} degrees of freedom, and this has {}.", entry.name,
                most, tree.velocity_count);
  }
  const auto followers = std::ranges::count_if(
      tree.links, [](const Link& link) { return link.joint.mimic.has_value(); });
  if (entry.is_cubic && followers > most)
    throw Error("{} takes up to {} mimic joints, and this has {}.", entry.name, most, followers);
  if (entry.is_cubic && tree.velocity_count == 0)
    throw Error("{} needs a robot with a joint that moves.", entry.name);
}

}  // namespace

std::unique_ptr<trace::Function> record_for(const KernelEntry& entry, const Subject& subject,
                                            const KernelConfig& config, const Recorder& record) {
  check_size(entry, subject.tree);
  if (entry.inverts_mass) dynamics::check_masses(subject.tree);
  auto function = std::make_unique<trace::Function>(
      entry.name,
      config.device == Device::cuda && (entry.is_cubic || config.tuning->variant == trace::team));
  const std::vector<double> values = dynamics::live_parameters(subject.tree);
  record(*function, subject,
         config.live_parameters ? function->parameters(values)
                                : trace::Vector(values.begin(), values.end()),
         *config.tuning);
  return function;
}

Knob method_knob() {
  return {"method", &Tuning::method, {dynamics::factors, dynamics::aba}, {"factors", "aba"}};
}

KernelEntry traced_entry(KernelEntry entry, const Recorder& record) {
  const auto traced = [record, entry](const Subject& subject, const KernelConfig& config) {
    return record_for(entry, subject, config, record);
  };
  // A team's form is much the quickest to record.
  entry.signature = [=](const Subject& subject) {
    const Tuning tuning{.variant = trace::team, .method = dynamics::usual_method(subject.tree)};
    return signature_of(
        lower(*traced(subject, {.device = Device::cuda, .tuning = tuning}), Precision::f64));
  };
  entry.knobs = [inverts = entry.inverts_mass](const KernelConfig& config) {
    std::vector<Knob> knobs = trace::knobs(config);
    if (inverts) knobs.push_back(method_knob());
    return knobs;
  };
  entry.default_tuning = [signature = entry.signature](const Subject& subject,
                                                       const KernelConfig& config) {
    Tuning tuning = trace::default_tuning(config, [&] { return signature(subject); });
    tuning.method = dynamics::usual_method(subject.tree);
    return tuning;
  };
  portable::draft_with(entry, [=](const Subject& subject, const KernelConfig& config) {
    return lower(*traced(subject, config), config);
  });
  entry.build = [=](const Subject& subject, const KernelConfig& config) {
    return compile(*traced(subject, config), config);
  };
  return entry;
}

Port position_port(const Tree& tree, std::string name) {
  return {.name = std::move(name),
          .shape = {static_cast<size_t>(tree.position_count)},
          .space = Space::positions,
          .low = -std::numbers::pi,
          .high = std::numbers::pi};
}

Port velocity_port(const Tree& tree, std::string name) {
  return {.name = std::move(name),
          .shape = {static_cast<size_t>(tree.velocity_count)},
          .space = Space::velocities};
}

}  // namespace kinescope
