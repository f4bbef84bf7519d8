#include "kernels/runtime/array.hpp"

#include <algorithm>
#include <cmath>
#include <limits>

#include "kernels/runtime/error.hpp"
#include "kernels/vector/on_cpu.hpp"

namespace kinescope {

size_t byte_count(std::span<const size_t> shape, size_t element_bytes) {
  size_t bytes = element_bytes;
  for (const size_t extent : shape) {
    if (__builtin_mul_overflow(bytes, extent, &bytes)) {
      throw Error("An array of shape {} is too large.", shape_text(shape));
    }
  }
  return bytes;
}

Array::Array(std::vector<size_t> shape, Precision precision)
    : shape_(std::move(shape)),
      precision_(precision),
      buffer_(Memory::pageable, byte_count(shape_, size_of(precision))) {}

Array::Array(std::vector<size_t> shape, std::span<const double> values)
    : Array(std::move(shape), Precision::f64) {
  if (values.size() != size()) {
    throw Error("{} numbers do not make an array of shape {}.", values.size(), shape_text(shape_));
  }
  std::ranges::copy(values, this->values<double>().begin());
}

Array Array::converted_to(Precision precision) const {
  Array result(shape_, precision);
  result.is_complex = is_complex;
  vector::cast({data(), precision_}, {result.data(), precision}, size());
  return result;
}

Array Array::with_axes_swapped() const {
  Array result(shape_, precision_);
  std::swap(result.shape_.at(0), result.shape_.at(1));
  result.is_complex = is_complex;
  vector::swap_axes(data(), result.data(), shape_[0], shape_[1],
                    byte_count(std::span(shape_).subspan(2), size_of(precision_)));
  return result;
}

std::vector<double> Array::to_doubles() const {
  return with_stored_type(precision_, [&]<class Real>(Real) {
    return std::vector<double>(values<Real>().begin(), values<Real>().end());
  });
}

std::string shape_text(std::span<const size_t> shape) {
  std::string text;
  for (const size_t extent : shape) text += formatted("{}{}", text.empty() ? "" : ", ", extent);
  return formatted("({}{})", text, shape.size() == 1 ? "," : "");
}

double relative_error(std::span<const double> values, std::span<const double> reference) {
  constexpr double nan = std::numeric_limits<double>::quiet_NaN();
  if (values.size() != reference.size()) return nan;
  double error = 0;
  double scale = 0;
  for (size_t i = 0; i < values.size(); ++i) {
    if (values[i] == reference[i] && std::isinf(values[i])) continue;
    const double difference = std::abs(values[i] - reference[i]);
    if (std::isnan(difference)) return nan;
    error = std::max(error, difference);
    scale = std::max(scale, std::abs(reference[i]));
  }
  constexpr double rounding_of_zero = 1e-13;
  return scale > rounding_of_zero ? error / scale : error;
}

}  // namespace kinescope
