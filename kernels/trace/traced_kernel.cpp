#include "kernels/trace/traced_kernel.hpp"

#include <algorithm>
#include <utility>

#include "kernels/runtime/error.hpp"
#include "kernels/trace/cpu_kernel.hpp"
#include "kernels/trace/cuda_kernel.hpp"
#include "kernels/vector/on_cpu.hpp"

namespace kinescope::trace {
namespace {

/// A team is for what one thread cannot hold, and for small batches of matrices, where it ends
/// sooner.
bool wants_team(const Signature& signature, size_t output_bytes, const KernelConfig& config) {
  if (signature.has_loop() || signature.has_series()) return false;
  // The signature is for folded inertias, and live ones take more operations.
  if (output_bytes > most_staged_bytes || 2 * signature.operations > most_operations_a_thread)
    return true;
  const bool is_heavy =
      output_bytes > 400 || (signature.outputs[0].shape.size() > 1 && signature.operations > 4000);
  return is_heavy && config.batch <= (config.over_bus && output_bytes < 800 ? 128 : 2048);
}

size_t output_bytes_of(const Signature& signature, const KernelConfig& config) {
  size_t numbers = 0;
  for (const Port& port : signature.outputs) numbers += port.width();
  return numbers * size_of(arithmetic_of(config.precision));
}

}  // namespace

/// Writing wants many threads. Arithmetic wants many blocks, as far as registers allow with no
/// spills.
Tuning team_tuning(const Signature& signature, const KernelConfig& config) {
  if (signature.operations < 5 * output_bytes_of(signature, config))
    return {
        .block_x = 256, .registers = config.precision == Precision::f64 ? 0 : 64, .variant = team};
  return {.block_x = 128, .registers = signature.outputs.size() == 1 ? 168 : 0, .variant = team};
}

std::vector<Knob> knobs(const KernelConfig& config) {
  if (config.device == Device::cpu) {
    return {threads_knob(config.most_threads()),
            {"tile", &Tuning::tile, {16, 32, 48, 64, 128, 256}}};
  }
  Knob variant = variant_knob({"staged", "direct", "team"});
  if (config.layout != Layout::batch_first) std::erase(variant.values, direct);
  return {block_x_knob({32, 64, 96, 128, 192, 256, 512, 1024}), items_knob({1, 2}), grid_knob(),
          registers_knob({0, 40, 64, 128, 168}), variant};
}

Tuning default_tuning(const KernelConfig& config, const std::function<Signature()>& signature) {
  if (config.device == Device::cpu) return {.threads = config.most_threads()};
  const Signature known = signature();
  const auto& [name, inputs, outputs, operations, repeats, usual_steps, is_picture] = known;
  // A block holds its registers until its slowest item is done.
  if (usual_steps) return {.block_x = 32};
  const size_t output_bytes = output_bytes_of(known, config);
  if (wants_team(known, output_bytes, config)) return team_tuning(known, config);

  const size_t widest = std::max(std::ranges::max(inputs, {}, &Port::width).width(),
                                 std::ranges::max(outputs, {}, &Port::width).width());
  const bool is_single = config.precision != Precision::f64;
  const bool is_long = operations > 300 && widest <= 64;
  const bool is_small = config.batch <= 8192;

  // These rules come from the tuner's winners on an H100.
  // A long program with short rows is up to a quarter faster inside a striding loop.
  Tuning tuning{.block_x = config.batch <= 2048 ? 64 : 128,
                .grid = is_long && !known.has_series() ? 32 : 0};
  // Every GPU gives a block 64 KiB. Rows are padded, and narrow outputs pass through a line of
  // their own.
  const bool has_narrow = std::ranges::min(outputs, {}, &Port::width).width() <= 32;
  const size_t staged_bytes = output_bytes + 8 * outputs.size() + (has_narrow ? 136 : 0);
  while (output_bytes <= most_staged_bytes && tuning.block_x * staged_bytes > 64 << 10)
    tuning.block_x /= 2;
  if (config.layout != Layout::batch_first || config.over_bus || !is_long) return tuning;
  // Rows in cache are read sooner than they are reordered, if they are few or miss each other's
  // banks.
  const bool spares_banks = is_single && widest < 8 && widest % 2 == 1 && config.batch < 1 << 17;
  if (widest > 20 || !(is_small || spares_banks)) return tuning;
  tuning.variant = direct;
  if (is_small && is_single) tuning.registers = 128;
  if (widest >= 8) tuning.block_x = 32;
  return tuning;
}

Program lower(const Function& function, const KernelConfig& config) {
  const Precision arithmetic = arithmetic_of(config.precision);
  const bool hardware_sin_cos =
      config.device == Device::cuda && arithmetic == Precision::f32 && config.fast_math;
  return lower(function, arithmetic, hardware_sin_cos);
}

std::unique_ptr<Kernel> compile(const Function& function, KernelConfig config) {
  Program program = lower(function, config);
  if (!config.tuning) config.tuning = default_tuning(config, [&] { return signature_of(program); });
  const auto make = config.device == Device::cuda ? make_cuda_kernel : make_cpu_kernel;
  return make(std::move(program), config);
}

Signature signature_of(const Program& program) {
  Signature signature{program.name, program.inputs, program.outputs,
                      static_cast<size_t>(program.operation_count()), program.repeats};
  if (program.iteration) signature.usual_steps = program.iteration->usual_steps;
  return signature;
}

void LiveProgram::set_parameters(std::span<const double> parameters) {
  if (parameters.size() > program_.parameters.size()) {
    throw Error("{} has {} live parameters, not {}.", program_.name, program_.parameters.size(),
                parameters.size());
  }
  std::ranges::copy(parameters, program_.parameters.begin());
  written_for_samples_ = 0;
}

void LiveProgram::refresh_uniforms(size_t samples, std::byte* place) {
  if (std::exchange(written_for_samples_, samples) == samples) return;
  const std::vector<double> values = program_.uniforms(samples);
  vector::cast({values.data(), Precision::f64}, {place, program_.precision}, values.size());
}

}  // namespace kinescope::trace
