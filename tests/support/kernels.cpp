#include "tests/support/kernels.hpp"

#include "kernels/runtime/array.hpp"

namespace kinescope::test {

std::vector<Numbers> outputs_of(const char* name, const Subject& subject,
                                const KernelConfig& config, const std::vector<Numbers>& given,
                                size_t count, size_t samples) {
  const auto kernel = find_kernel(name).prepare(subject, config);
  std::vector<Array> arrays;
  std::vector<const void*> inputs;
  std::vector<void*> outputs;
  for (const Numbers& numbers : given) {
    arrays.push_back(Array({numbers.size()}, numbers).converted_to(config.precision));
    inputs.push_back(arrays.back().data());
  }
  for (const Port& port : kernel->signature().outputs)
    outputs.push_back(
        arrays.emplace_back(std::vector{count, port.width()}, config.precision).data());
  kernel->run({inputs, outputs, count, samples});
  std::vector<Numbers> results;
  for (const Array& array : std::span(arrays).last(outputs.size()))
    results.push_back(array.to_doubles());
  return results;
}

}  // namespace kinescope::test
