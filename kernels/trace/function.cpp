#include "kernels/trace/function.hpp"

#include "kernels/runtime/error.hpp"

namespace kinescope::trace {

Vector Function::input(const Port& port) {
  inputs_.push_back(port);
  return state(port.width());
}

Vector Function::state(size_t count) {
  Vector values(count);
  for (Scalar& value : values) value = {graph_, {.op = Op::input, .slot = next_input_slot_++}};
  return values;
}

void Function::output(const Port& port, const Vector& values) {
  if (values.size() != port.width()) {
    throw Error("{}: {} takes {} numbers, not {}.", name_, port.name, port.width(), values.size());
  }
  outputs_.push_back(port);
  for (const Scalar& value : values) results_.push_back(value.node_in(graph_));
}

void Function::iterate(const Vector& next_state, const Scalar& going_on, size_t usual_steps) {
  iteration_ = {next_state.size(), usual_steps};
  for (const Scalar& value : next_state) results_.push_back(value.node_in(graph_));
  results_.push_back(going_on.node_in(graph_));
}

Vector Function::parameters(std::span<const double> values) {
  Vector uniforms;
  for (const double value : values) {
    parameters_.push_back(value);
    const int slot = sample_count_slot + static_cast<int>(parameters_.size());
    uniforms.emplace_back(graph_, Node{.op = Op::uniform, .slot = slot});
  }
  return uniforms;
}

}  // namespace kinescope::trace
