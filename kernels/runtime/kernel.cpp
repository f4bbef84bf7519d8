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
  return std::ranges::all_of(outputs,
                             [](const Port& port) { return port.rows == Rows::each_item; });
}

size_t Kernel::input_row_bytes(size_t input) const {
  return signature_.inputs[input].width() * size_of(config_.precision);
}

size_t Kernel::output_row_bytes(size_t output) const {
  return signature_.outputs[output].width() * size_of(config_.output_precision());
}

size_t Kernel::bytes_moved(const Arguments& arguments) const {
  size_t unread = 0;
  for (const Port& port : signature_.inputs) unread += arguments.rows_of(port) * port.unread;
  return static_cast<size_t>(bytes_held(arguments)) - unread * size_of(config_.precision);
}

double Kernel::bytes_held(const Arguments& arguments) const {
  const auto numbers_in = [&](const std::vector<Port>& ports) {
    double numbers = 0;
    for (const Port& port : ports) numbers += 1.0 * arguments.rows_of(port) * port.width();
    return numbers;
  };
  return numbers_in(signature_.inputs) * size_of(config_.precision) +
         numbers_in(signature_.outputs) * size_of(config_.output_precision());
}

void Kernel::launch(const Arguments& arguments, const Stream& stream) {
  const profiler::Range range(profiler::Domain::kernel, signature_.name.c_str(), stream);
  queue(arguments, stream);
}

}  // namespace kinescope
