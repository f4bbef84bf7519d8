#include "engine/studies/lattice.hpp"

#include <numeric>

#include "kernels/trace/traced_kernel.hpp"

namespace kinescope {
namespace {

/// A row is a series. Each number has three parameters: its first value, and its two steps.
std::unique_ptr<Kernel> compile_lattice(size_t dimension, const KernelConfig& config) {
  trace::Function function("lattice");
  const trace::Scalar row = function.input({.name = "row", .rows = Rows::each_series})[0];
  trace::Vector point;
  for (size_t k = 0; k < dimension; ++k) {
    const trace::Vector own = function.parameters(std::array<double, 3>{});
    point.push_back(own[0] + function.sample() * own[1] + row * own[2]);
  }
  function.output({"point", {dimension}}, point);
  return trace::compile(function, config);
}

}  // namespace

Lattice::Lattice(size_t dimension, const KernelConfig& config, Stream stream)
    : stream_(std::move(stream)),
      kernel_(compile_lattice(dimension, config)),
      row_numbers_(own_memory(config.device), stream_) {
  std::vector<float> numbers(longest_side);
  std::iota(numbers.begin(), numbers.end(), 0.F);
  row_numbers_.copy_from(numbers);
}

void Lattice::queue(const Sheet& sheet, size_t side, size_t first_row, size_t rows,
                    float* points) const {
  std::vector<double> parameters;
  for (size_t k = 0; k < sheet.corner.size(); ++k) {
    const double across = sheet.across[k] / side;
    const double up = sheet.up[k] / side;
    parameters.insert(parameters.end(),
                      {sheet.corner[k] + 0.5 * across + (first_row + 0.5) * up, across, up});
  }
  kernel_->set_parameters(parameters);
  kernel_->launch({std::array<const void*, 1>{row_numbers_.data()}, std::array<void*, 1>{points},
                   rows * side, side},
                  stream_);
}

}  // namespace kinescope
