#include "kernels/dynamics/sheet_entry.hpp"

#include "kernels/portable/blueprint.hpp"
#include "kernels/trace/sheet_kernel.hpp"
#include "kernels/trace/traced_kernel.hpp"

namespace kinescope {

KernelEntry sheet_entry(KernelEntry entry, trace::Sheet (*record)(dynamics::Recording&)) {
  entry.is_cubic = true;
  const auto traced = [entry, record](const Subject& subject, const KernelConfig& config) {
    std::optional<trace::Sheet> sheet;
    const auto function =
        record_for(entry, subject, config, [&](trace::Function& recorded, const auto&... rest) {
          dynamics::Recording recording(recorded, rest...);
          sheet.emplace(record(recording));
        });
    return sheet->split([&](const trace::Function& part) { return lower(part, config); });
  };
  entry.signature = [=](const Subject& subject) {
    const Tuning tuning{.method = dynamics::usual_method(subject.tree)};
    return signature_of(traced(subject, {.device = Device::cuda, .tuning = tuning}));
  };
  entry.knobs = [inverts = entry.inverts_mass](const KernelConfig& config) {
    std::vector<Knob> knobs = trace::sheet_knobs(config);
    if (inverts) knobs.push_back(method_knob());
    return knobs;
  };
  entry.default_tuning = [=](const Subject& subject, KernelConfig config) {
    const int method = dynamics::usual_method(subject.tree);
    // Its results crowd the cache, so a tile is one vector register.
    const int tile = 64 / size_of(arithmetic_of(config.precision));
    config.tuning = Tuning{.method = method, .threads = config.most_threads(), .tile = tile};
    if (config.device == Device::cuda)
      config.tuning = default_gpu_tuning(traced(subject, config), config);
    config.tuning->method = method;
    return *config.tuning;
  };
  portable::draft_with(entry, traced);
  entry.build = [=](const Subject& subject, KernelConfig config) {
    config.layout = Layout::batch_first;
    if (config.device == Device::cuda) return make_cuda_kernel(traced(subject, config), config);
    return make_cpu_kernel(traced(subject, config), config);
  };
  return entry;
}

}  // namespace kinescope
