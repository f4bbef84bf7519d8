#include "kernels/runtime/kernel.hpp"

#include <algorithm>

namespace kinescope {

bool Signature::has_series() const { return std::ranges::any_of(inputs, &Port::per_series); }

size_t Kernel::input_row_bytes(size_t input) const {
  return signature_.inputs[input].width() * size_of(config_.precision);
}

size_t Kernel::output_row_bytes(size_t output) const {
  return signature_.outputs[output].width() * size_of(config_.output_precision());
}

size_t Kernel::bytes_moved(const Arguments& arguments) const {
  size_t bytes = 0;
  for (size_t i = 0; i < signature_.inputs.size(); ++i) {
    bytes += arguments.rows_of(signature_.inputs[i]) * input_row_bytes(i);
  }
  for (size_t i = 0; i < signature_.outputs.size(); ++i) {
    bytes += arguments.count * output_row_bytes(i);
  }
  return bytes;
}

}  // namespace kinescope
