#include "kernels/runtime/workload.hpp"

#include <algorithm>
#include <cmath>
#include <random>

#include "kernels/runtime/array.hpp"
#include "kernels/runtime/error.hpp"

namespace kinescope {
namespace {

constexpr size_t usual_series = 1024;

Array random_rows(const Port& port, size_t rows, Precision precision, std::mt19937& random) {
  Array array({rows, static_cast<size_t>(port.width())}, precision);
  with_real_type(precision, [&]<class Real>(Real) {
    const double step = (port.high - port.low) / std::mt19937::max();
    for (Real& value : array.values<Real>()) value = port.low + step * random();
  });
  return array;
}

}  // namespace

Workload::Workload(Kernel& kernel, size_t count, Memory memory, unsigned seed)
    : kernel_(kernel),
      memory_(memory),
      stream_(kernel.config().device),
      arguments_{.count = count} {
  const Signature& signature = kernel.signature();
  if (stream_.device() == Device::cpu && memory != Memory::pageable) {
    throw Error("The CPU works on pageable memory, not {} memory.", to_string(memory));
  }
  if (signature.has_series()) {
    if (count < 2) throw Error("A trajectory needs a batch of at least 2 samples.");
    arguments_.samples = count % usual_series == 0 ? usual_series : count;
  }

  std::mt19937 random(seed);
  for (const Port& port : signature.inputs) {
    const Array values =
        random_rows(port, arguments_.rows_of(port), kernel.config().precision, random);
    std::byte* place = buffers_.emplace_back(memory, values.bytes()).data();
    stream_.copy(place, values.data(), values.bytes());
    inputs_.push_back(place);
  }
  for (size_t i = 0; i < signature.outputs.size(); ++i) {
    outputs_.push_back(buffers_.emplace_back(memory, count * kernel.output_row_bytes(i)).data());
  }
  arguments_.inputs = inputs_;
  arguments_.outputs = outputs_;
  stream_.synchronize();
}

void Workload::launch() {
  if (memory_ == Memory::pageable) {
    kernel_.run(arguments_);
  } else {
    kernel_.launch(arguments_, stream_);
  }
}

std::vector<double> Workload::fetch(const void* array, const Port& port, Precision precision,
                                    size_t first, size_t count) const {
  const size_t width = port.width();
  const auto run_of_numbers = [&](size_t start, size_t length) {
    const Array numbers({length}, precision);
    stream_.copy(numbers.data(), static_cast<const std::byte*>(array) + start * size_of(precision),
                 numbers.bytes());
    stream_.synchronize();
    return numbers.to_doubles();
  };
  if (kernel_.config().layout == Layout::batch_first)
    return run_of_numbers(first * width, count * width);

  std::vector<double> rows(count * width);
  for (size_t k = 0; k < width; ++k) {
    const std::vector<double> column = run_of_numbers(k * arguments_.rows_of(port) + first, count);
    for (size_t row = 0; row < count; ++row) rows[row * width + k] = column[row];
  }
  return rows;
}

double Workload::error_between(Kernel& reference, size_t first, size_t count) const {
  const auto& [input_ports, output_ports, operations] = kernel_.signature();
  std::vector<std::vector<double>> arrays;
  std::vector<const void*> inputs;
  std::vector<void*> outputs;
  for (size_t i = 0; i < input_ports.size(); ++i) {
    const size_t items_a_row = input_ports[i].per_series ? arguments_.samples : 1;
    arrays.push_back(fetch(inputs_[i], input_ports[i], kernel_.config().precision,
                           first / items_a_row, count / items_a_row));
    inputs.push_back(arrays.back().data());
  }
  outputs.reserve(output_ports.size());
  for (const Port& port : output_ports)
    outputs.push_back(arrays.emplace_back(count * port.width()).data());
  reference.run({inputs, outputs, count, arguments_.samples});

  double worst = 0;
  for (size_t i = 0; i < output_ports.size() && !std::isnan(worst); ++i) {
    const auto values =
        fetch(outputs_[i], output_ports[i], kernel_.config().output_precision(), first, count);
    worst = std::max(relative_error(values, arrays[inputs.size() + i]), worst);
  }
  return worst;
}

double Workload::error_against(Kernel& reference) const {
  const size_t count = std::min(arguments_.count, std::max(arguments_.samples, usual_series));
  const double head = error_between(reference, 0, count);
  const double tail = error_between(reference, arguments_.count - count, count);
  return std::isnan(tail) ? tail : std::max(head, tail);
}

}  // namespace kinescope
