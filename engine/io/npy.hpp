#pragma once

#include <functional>
#include <span>
#include <string>
#include <vector>

#include "kernels/runtime/array.hpp"

// NumPy's format for one array: numpy.lib.format describes it.

namespace kinescope {

struct NpyHeader {
  std::string type;  ///< As in "<f8": byte order, kind, and size.
  bool fortran_order = false;
  std::vector<size_t> shape;

  char kind() const { return type[1]; }
  size_t element_bytes() const;
};

/// `take` gives the file's next so many bytes. Throws Error.
NpyHeader read_npy_header(const std::function<std::string(size_t)>& take);

/// All that comes before the data.
std::string npy_preamble(std::string_view type, std::span<const size_t> shape);

/// Integers become f64. Throws Error on types that are not numbers.
Array decode_npy_numbers(const NpyHeader& header, Buffer data);

/// A one-dimensional array of strings, as UTF-8.
std::vector<std::string> decode_npy_texts(const NpyHeader& header, const Buffer& data);

/// A whole file.
std::string encode_npy_texts(std::span<const std::string> texts);

}  // namespace kinescope
