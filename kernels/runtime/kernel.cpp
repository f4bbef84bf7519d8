#include "kernels/runtime/kernel.hpp"

#include <algorithm>

#include "kernels/runtime/profiler.hpp"

namespace kinescope {

size_t Signature::operations_an_item(size_t samples) const {
  return operations * (repeats ? samples : usual_steps.value_or(1));
}

bool Signature::has_series() const {
  return std::ranges::count(inputs, Rows::each_series, &Port::rows) > 0;
}

bool Signature::is_divisible() const {
  return !is_picture && std::ranges::all_of(
                            outputs, [](const Port& port) { return port.rows == Rows::each_item; });
}

Precision Kernel::input_precision(size_t input) const {
  return signature_.inputs[input].storage.value_or(config_.precision);
}

Precision Kernel::output_precision(size_t output) const {
  return signature_.outputs[output].storage.value_or(config_.output_precision());
}

size_t Kernel::input_row_bytes(size_t input) const {
  return signature_.inputs[input].width() * size_of(input_precision(input));
}

size_t Kernel::output_row_bytes(size_t output) const {
  return signature_.outputs[output].width() * size_of(output_precision(output));
}

size_t Kernel::bytes_moved(const Arguments& arguments) const {
  size_t unread = 0;
  for (const Port& port : signature_.inputs) unread += arguments.rows_of(port) * port.unread;
  return static_cast<size_t>(bytes_held(arguments)) - unread * size_of(config_.precision);
}

double Kernel::bytes_held(const Arguments& arguments) const {
  double bytes = 0;
  for (size_t i = 0; i < signature_.inputs.size(); ++i)
    bytes += 1.0 * arguments.rows_of(signature_.inputs[i]) * input_row_bytes(i);
  for (size_t i = 0; i < signature_.outputs.size(); ++i)
    bytes += 1.0 * arguments.rows_of(signature_.outputs[i]) * output_row_bytes(i);
  return bytes;
}

void Kernel::launch(const Arguments& arguments, const Stream& stream) {
  const profiler::Range range(profiler::Domain::kernel, signature_.name.c_str(), stream);
  queue(arguments, stream);
}

}  // namespace kinescope
