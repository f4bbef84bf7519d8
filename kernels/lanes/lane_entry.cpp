#include "kernels/lanes/lane_entry.hpp"

#include "kernels/dynamics/model.hpp"
#include "kernels/lanes/back_ends.hpp"
#include "kernels/portable/blueprint.hpp"
#include "kernels/trace/traced_kernel.hpp"

namespace kinescope::lanes {
namespace {

/// The mounting is always live, so that a kernel can follow it.
Plan plan_of(const Recipe& recipe, const std::string& name, const Subject& subject,
             const KernelConfig& config) {
  trace::Function function(name);
  const trace::Vector parameters = function.parameters(dynamics::live_parameters(subject.tree));
  if (recipe.place) recipe.place(function, subject, parameters);
  Signature signature = recipe.signature(subject);
  signature.name = name;
  return {recipe, std::move(signature), trace::lower(function, config)};
}

std::vector<Knob> knobs(const KernelConfig& config) {
  if (config.device == Device::cpu) return {threads_knob(config.most_threads())};
  return {block_x_knob({32, 64, 128, 256}), items_knob({1, 2}), grid_knob(),
          registers_knob({0, 40, 64, 80, 96, 128, 168}), variant_knob({"shared", "local"})};
}

}  // namespace

KernelEntry lane_entry(KernelEntry entry, const Recipe& recipe) {
  const auto plan = std::bind_front(plan_of, recipe, entry.name);
  entry.needs_world = true;
  entry.signature = [=](const Subject& subject) { return plan(subject, KernelConfig{}).signature; };
  entry.knobs = knobs;
  entry.default_tuning = [=](const Subject& subject, const KernelConfig& config) {
    if (config.device == Device::cpu) return Tuning{.threads = config.most_threads()};
    return default_gpu_tuning(plan(subject, config));
  };
  portable::draft_with(entry, plan);
  entry.build = [=](const Subject& subject, const KernelConfig& config) {
    const auto make = config.device == Device::cuda ? make_gpu_kernel : make_cpu_kernel;
    return make(plan(subject, config), subject, config);
  };
  return entry;
}

}  // namespace kinescope::lanes
