#include "kernels/runtime/registry.hpp"

#include "kernels/dynamics/entries.hpp"
#include "kernels/dynamics/model.hpp"
#include "kernels/runtime/error.hpp"
#include "kernels/trace/traced_kernel.hpp"
#include "kernels/trajectory/entries.hpp"

namespace kinescope {

double KernelEntry::tolerance(const KernelConfig& config) {
  if (config.output_precision() == Precision::f64) return 1e-9;
  return config.fast_math ? 1e-4 : 1e-5;
}

std::unique_ptr<trace::Function> KernelEntry::trace(const Subject& subject,
                                                    bool live_parameters) const {
  auto function = std::make_unique<trace::Function>(name);
  const std::vector<double> values = dynamics::live_parameters(subject.tree);
  record(
      *function, subject,
      live_parameters ? function->parameters(values) : trace::Vector(values.begin(), values.end()));
  return function;
}

std::unique_ptr<Kernel> KernelEntry::prepare(const Subject& subject,
                                             const KernelConfig& config) const {
  return trace::compile(*trace(subject, config.live_parameters), config);
}

const std::vector<KernelEntry>& registry() {
  static const std::vector<KernelEntry> entries{
      pose_entry(),
      link_poses_entry(),
      inverse_dynamics_entry(),
      trajectory_entry(TimeScaling::cubic),
      trajectory_entry(TimeScaling::quintic),
  };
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
