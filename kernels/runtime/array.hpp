#pragma once

#include <map>
#include <span>
#include <string>
#include <vector>

#include "kernels/runtime/buffer.hpp"
#include "kernels/runtime/precision.hpp"

namespace kinescope {

/// Real numbers on the host, the last axis varying fastest.
class Array {
 public:
  Array() = default;
  /// Uninitialised.
  Array(std::vector<size_t> shape, Precision precision);
  /// Takes over pageable memory of the right size.
  Array(std::vector<size_t> shape, Precision precision, Buffer data)
      : shape_(std::move(shape)), precision_(precision), buffer_(std::move(data)) {}
  /// An f64 copy of `values`.
  Array(std::vector<size_t> shape, std::span<const double> values);

  const std::vector<size_t>& shape() const { return shape_; }
  Precision precision() const { return precision_; }
  size_t size() const { return bytes() / size_of(precision_); }
  size_t bytes() const { return buffer_.size(); }
  std::byte* data() const { return buffer_.data(); }

  /// `Real` must match the precision.
  template <class Real>
  std::span<Real> values() const {
    return {reinterpret_cast<Real*>(data()), size()};
  }

  Array converted_to(Precision precision) const;
  /// With its first two axes exchanged.
  Array with_axes_swapped() const;
  std::vector<double> to_doubles() const;
  /// The same numbers in another shape of their size.
  void reshape(std::vector<size_t> shape) { shape_ = std::move(shape); }

  bool is_complex = false;  ///< Its last axis is each number's real and imaginary parts.

 private:
  std::vector<size_t> shape_;
  Precision precision_ = Precision::f64;
  Buffer buffer_;
};

using NamedArrays = std::map<std::string, Array>;

/// The size of an array. Throws Error if no machine could hold it.
size_t byte_count(std::span<const size_t> shape, size_t element_bytes);

/// As NumPy prints it: "(8, 7)", "(8,)".
std::string shape_text(std::span<const size_t> shape);

/// The largest difference, as a share of the largest number in `reference`, unless that is all but
/// zero. NaN if either has one.
double relative_error(std::span<const double> values, std::span<const double> reference);

}  // namespace kinescope
