#pragma once

#include <bit>
#include <cstddef>

namespace kinescope {

/// The power of four at or below a batch's size. Batches of one class share a tuning.
constexpr size_t size_class_of(size_t batch) {
  return size_t{1} << (std::bit_width(batch | 1) - 1) / 2 * 2;
}

}  // namespace kinescope
