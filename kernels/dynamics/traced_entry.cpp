#include "kernels/dynamics/traced_entry.hpp"

#include "kernels/dynamics/model.hpp"
#include "kernels/trace/cuda_source.hpp"
#include "kernels/trace/traced_kernel.hpp"

namespace kinescope {

KernelEntry traced_entry(KernelEntry entry, const Recorder& record) {
  const auto traced = [record, name = entry.name](const Subject& subject, bool is_live) {
    auto function = std::make_unique<trace::Function>(name);
    const std::vector<double> values = dynamics::live_parameters(subject.tree);
    record(*function, subject,
           is_live ? function->parameters(values) : trace::Vector(values.begin(), values.end()));
    return function;
  };
  entry.signature = [=](const Subject& subject) {
    return signature_of(lower(*traced(subject, false), Precision::f64));
  };
  entry.knobs = trace::knobs;
  entry.default_tuning = [signature = entry.signature](const Subject& subject,
                                                       const KernelConfig& config) {
    return trace::default_tuning(config, [&] { return signature(subject); });
  };
  entry.cuda_source = [=](const Subject& subject, const KernelConfig& config) {
    return emit_cuda(lower(*traced(subject, config.live_parameters), config), config).request;
  };
  entry.build = [=, inverts = entry.inverts_mass](const Subject& subject,
                                                  const KernelConfig& config) {
    // Only folded inertias show that a matrix cannot be inverted.
    if (inverts && config.live_parameters) traced(subject, false);
    return compile(*traced(subject, config.live_parameters), config);
  };
  return entry;
}

}  // namespace kinescope
