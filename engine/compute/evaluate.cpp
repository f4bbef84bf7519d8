#include "engine/compute/evaluate.hpp"

#include <algorithm>

#include "engine/motion/workspace.hpp"
#include "kernels/runtime/error.hpp"
#include "kernels/runtime/host_memory.hpp"
#include "kernels/vector/entries.hpp"

namespace kinescope {
namespace {

size_t series_length(const NpzReader& file, std::optional<size_t> samples, const Array& durations) {
  if (!samples) throw Error("A trajectory kernel needs --samples N.");
  check_sample_count(*samples);
  if (const auto row = first_bad_row(durations, 0)) {
    throw Error("{}: row {} of 'duration' is not a positive number.", file.path().string(), *row);
  }
  return *samples;
}

KernelConfig config_for(const KernelEntry& entry, const Inputs& inputs, size_t count,
                        const ComputeOptions& options) {
  const Precision widest =
      std::ranges::max_element(inputs.arrays, {}, &Array::precision)->precision();
  KernelConfig config =
      options.config(options.device_for_one_job(1.0 * count * inputs.signature.operations), widest);
  config.batch = count;
  config.over_bus = true;
  if (entry.name == cast_kernel) {
    if (!options.precision) throw Error("cast needs --precision, for its output.");
    config.output = std::exchange(config.precision, widest);
  }
  return config;
}

void check_finite(const KernelEntry& entry, const NpzReader& file, const NamedArrays& outputs) {
  for (const auto& [name, array] : outputs) {
    if (const auto row = first_bad_row(array)) {
      throw Error(
          "{}: row {} gives no finite '{}'. Look there for {}NaN, a huge number or a zero "
          "quaternion.",
          file.path().string(), *row, name, entry.inverts_mass ? "a singular pose, " : "");
    }
  }
}

}  // namespace

Evaluation evaluate(const KernelEntry& entry, Subject subject, const NpzReader& file,
                    std::optional<size_t> samples, const ComputeOptions& options,
                    const FindHome& find_home) {
  const bool is_robot = entry.family == Family::robot;
  Inputs inputs = is_robot ? read_robot_inputs(entry, subject, file, find_home)
                           : read_vector_inputs(entry, subject, file);
  const bool has_series = inputs.signature.has_series();
  if (has_series) inputs.batch.push_back(series_length(file, samples, inputs.arrays.back()));
  const size_t count = byte_count(inputs.batch, 1);
  size_t length = has_series ? inputs.batch.back() : 1;
  if (inputs.signature.repeats) {
    if (!samples || *samples < 1 || *samples > most_samples) {
      throw Error("{} needs --samples N, its steps, from 1 to {}.", entry.name, most_samples);
    }
    length = *samples;
  }
  inputs.signature.operations = inputs.signature.operations_an_item(length);

  Evaluation result{.config = config_for(entry, inputs, count, options),
                    .count = count,
                    .took_samples = has_series || inputs.signature.repeats,
                    .notes = inputs.notes};
  std::vector<const void*> given;
  for (Array& array : inputs.arrays) {
    if (array.precision() != result.config.precision)
      array = array.converted_to(result.config.precision);
    given.push_back(array.data());
  }
  double bytes = 0;
  for (const Port& port : inputs.signature.outputs)
    bytes += byte_count(inputs.shape_of(port), size_of(result.config.output_precision()));
  check_host_room(bytes);
  std::vector<void*> outputs;
  for (const Port& port : inputs.signature.outputs) {
    Array& output = result.outputs[port.name] =
        Array(inputs.shape_of(port), result.config.output_precision());
    output.is_complex = inputs.arrays[0].is_complex;
    outputs.push_back(output.data());
  }
  entry.prepare(subject, result.config)->run({given, outputs, count, length});
  if (is_robot) check_finite(entry, file, result.outputs);
  for (auto& [name, array] : result.outputs) {
    if (inputs.is_single) array.reshape({array.shape().begin() + 1, array.shape().end()});
  }
  return result;
}

}  // namespace kinescope
