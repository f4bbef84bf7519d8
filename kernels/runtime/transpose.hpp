#pragma once

#include <algorithm>
#include <cstddef>
#include <cstring>

namespace kinescope {

/// Swaps the axes of a square that is one 16-byte register wide.
template <class From, class To>
void transpose_square(const From* from, size_t from_pitch, To* to, size_t to_pitch) {
  constexpr size_t side = 16 / sizeof(From);
  using Row [[gnu::vector_size(16)]] = From;
  using Converted [[gnu::vector_size(side * sizeof(To))]] = To;
  const auto load = [&](size_t i) {
    Row row;
    std::memcpy(&row, from + i * from_pitch, sizeof row);
    return row;
  };
  const auto store = [&](size_t i, Row column) {
    const auto converted = __builtin_convertvector(column, Converted);
    std::memcpy(to + i * to_pitch, &converted, sizeof converted);
  };

  const Row a = load(0);
  const Row b = load(1);
  if constexpr (side == 2) {
    store(0, __builtin_shufflevector(a, b, 0, 2));
    store(1, __builtin_shufflevector(a, b, 1, 3));
  } else {
    const Row c = load(2);
    const Row d = load(3);
    const Row ab_low = __builtin_shufflevector(a, b, 0, 4, 1, 5);
    const Row cd_low = __builtin_shufflevector(c, d, 0, 4, 1, 5);
    const Row ab_high = __builtin_shufflevector(a, b, 2, 6, 3, 7);
    const Row cd_high = __builtin_shufflevector(c, d, 2, 6, 3, 7);
    store(0, __builtin_shufflevector(ab_low, cd_low, 0, 1, 4, 5));
    store(1, __builtin_shufflevector(ab_low, cd_low, 2, 3, 6, 7));
    store(2, __builtin_shufflevector(ab_high, cd_high, 0, 1, 4, 5));
    store(3, __builtin_shufflevector(ab_high, cd_high, 2, 3, 6, 7));
  }
}

/// to[column][row] = from[row][column]. A pitch is the distance between rows, in numbers.
template <class From, class To>
void transpose(const From* from, size_t from_pitch, To* to, size_t to_pitch, size_t rows,
               size_t columns) {
  constexpr size_t side = 16 / sizeof(From);
  if constexpr (side == 2 || side == 4) {
    if (rows >= side && columns >= side) {
      // The last square of each axis overlaps the one before it.
      for (size_t i = 0; i < rows; i += side) {
        const size_t row = std::min(i, rows - side);
        for (size_t j = 0; j < columns; j += side) {
          const size_t column = std::min(j, columns - side);
          transpose_square(from + row * from_pitch + column, from_pitch,
                           to + column * to_pitch + row, to_pitch);
        }
      }
      return;
    }
  }
  for (size_t row = 0; row < rows; ++row) {
    for (size_t column = 0; column < columns; ++column) {
      to[column * to_pitch + row] = static_cast<To>(from[row * from_pitch + column]);
    }
  }
}

}  // namespace kinescope
