#include "kernels/runtime/registry.hpp"

#include <algorithm>

#include "kernels/collision/entries.hpp"
#include "kernels/cost/entries.hpp"
#include "kernels/dynamics/entries.hpp"
#include "kernels/field/entries.hpp"
#include "kernels/rays/entries.hpp"
#include "kernels/reach/entries.hpp"
#include "kernels/runtime/error.hpp"
#include "kernels/runtime/gpu_fault.hpp"
#include "kernels/runtime/profiler.hpp"
#include "kernels/sensor/entries.hpp"
#include "kernels/simulation/entries.hpp"
#include "kernels/trajectory/entries.hpp"
#include "kernels/vector/entries.hpp"

namespace kinescope {
namespace {

void check_values(const Tuning& tuning, const std::vector<Knob>& knobs) {
  for (const Knob& knob : knobs) {
    if (std::ranges::count(knob.values, tuning.*knob.member) > 0) continue;
    std::string known;
    for (const int value : knob.values) known += (known.empty() ? "" : ", ") + knob.text_of(value);
    throw Error("{} cannot be {}. Choose from: {}.", knob.name, tuning.*knob.member, known);
  }
}

}  // namespace

std::unique_ptr<Kernel> KernelEntry::prepare(const Subject& subject, KernelConfig config) const {
  const profiler::Range range(profiler::Domain::work, "prepare a kernel");
  const auto with = [&](const Tuning& tuning) {
    check_values(tuning, knobs(config));
    config.tuning = tuning;
    auto kernel = build(subject, config);
    kernel->occupancy(config.batch);  // It refuses an impossible launch, and loads the code.
    return kernel;
  };
  const auto trying = [&](const Tuning& tuning) {
    const GpuTrial trial;
    return with(tuning);
  };
  if (config.tuning) return trying(*config.tuning);
  const auto stored =
      config.stored_tuning ? config.stored_tuning(*this, subject, config) : std::nullopt;
  if (!stored) return with(default_tuning(subject, config));
  try {
    return trying(*stored);
  } catch (const Error&) {
    return with(default_tuning(subject, config));
  }
}

std::unique_ptr<Kernel> KernelEntry::reference(const Subject& subject) const {
  return prepare(subject, {.output = Precision::f64, .instructions = InstructionSet::interpreted});
}

double KernelEntry::tolerance(const KernelConfig& config) const {
  const Precision coarsest = std::min(config.precision, config.output_precision());
  if (coarsest == Precision::f32) return std::max(config.fast_math ? 1e-4 : 0, 1e-5 * error_growth);
  return coarsest == Precision::f64 ? 1e-9 : 1e-3;
}

const std::vector<KernelEntry>& registry() {
  static const std::vector<KernelEntry> entries = [] {
    std::vector<KernelEntry> all = dynamics_entries();
    std::ranges::move(cost_entries(), std::back_inserter(all));
    std::ranges::move(reach_entries(), std::back_inserter(all));
    std::ranges::move(collision_entries(), std::back_inserter(all));
    std::ranges::move(field_entries(), std::back_inserter(all));
    std::ranges::move(simulation_entries(), std::back_inserter(all));
    std::ranges::move(trajectory_entries(), std::back_inserter(all));
    std::ranges::move(rays::ray_entries(), std::back_inserter(all));
    std::ranges::move(sensor::stage_entries(), std::back_inserter(all));
    std::ranges::move(vector_entries(), std::back_inserter(all));
    return all;
  }();
  return entries;
}

const KernelEntry& find_kernel(std::string_view name) {
  std::string known;
  for (const KernelEntry& entry : registry()) {
    if (entry.name == name) return entry;
    known += (known.empty() ? "" : ", ") + entry.name;
  }
  throw Error("There is no kernel named '{}'. Choose from: {}.", name, known);
}

}  // namespace kinescope
