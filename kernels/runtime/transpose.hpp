#pragma once

#include <algorithm>
#include <array>
#include <cstddef>
#include <cstring>
#include <utility>

#include "kernels/runtime/device.hpp"

namespace kinescope {

/// Swaps the axes of a square that is one register wide, by interleaving its halves over and over.
template <class From, class To, size_t... K>
[[gnu::always_inline]] inline void transpose_square(const From* from, size_t from_pitch, To* to,
                                                    size_t to_pitch,
                                                    std::index_sequence<K...> /*columns*/) {
  constexpr size_t side = sizeof...(K);
  using Row [[gnu::vector_size(side * sizeof(From))]] = From;
  using Converted [[gnu::vector_size(side * sizeof(To))]] = To;
  struct Held {
    Row row;
  };
  std::array<Held, side> rows;
  (std::memcpy(&rows[K].row, from + K * from_pitch, sizeof(Row)), ...);
#pragma GCC unroll 4
  for (size_t done = 1; done < side; done *= 2) {
    const std::array<Held, side> before = rows;
#pragma GCC unroll 8
    for (size_t i = 0; i < side / 2; ++i) {
      const Row& a = before[i].row;
      const Row& b = before[i + side / 2].row;
      rows[2 * i].row = __builtin_shufflevector(a, b, (K / 2 + K % 2 * side)...);
      rows[2 * i + 1].row = __builtin_shufflevector(a, b, (side / 2 + K / 2 + K % 2 * side)...);
    }
  }
#pragma GCC unroll 16
  for (size_t i = 0; i < side; ++i) {
    const auto converted = __builtin_convertvector(rows[i].row, Converted);
    std::memcpy(to + i * to_pitch, &converted, sizeof converted);
  }
}

/// The last square of each axis overlaps the one before it.
template <size_t Side, class From, class To>
[[gnu::always_inline]] inline void transpose_by_squares(const From* from, size_t from_pitch, To* to,
                                                        size_t to_pitch, size_t rows,
                                                        size_t columns) {
  for (size_t j = 0; j < columns; j += Side) {
    const size_t column = std::min(j, columns - Side);
    for (size_t i = 0; i < rows; i += Side) {
      const size_t row = std::min(i, rows - Side);
      transpose_square(from + row * from_pitch + column, from_pitch, to + column * to_pitch + row,
                       to_pitch, std::make_index_sequence<Side>());
    }
  }
}

template <class From, class To>
[[gnu::target("avx512f")]] void transpose_by_lines(const From* from, size_t from_pitch, To* to,
                                                   size_t to_pitch, size_t rows, size_t columns) {
  transpose_by_squares<64 / sizeof(From)>(from, from_pitch, to, to_pitch, rows, columns);
}

/// to[column][row] = from[row][column]. A pitch is the distance between rows, in numbers.
template <class From, class To>
void transpose(const From* from, size_t from_pitch, To* to, size_t to_pitch, size_t rows,
               size_t columns) {
  if constexpr (sizeof(From) == 4 || sizeof(From) == 8) {
    const size_t shorter = std::min(rows, columns) * sizeof(From);
    if (shorter >= 64 && cpu_info().instructions == InstructionSet::avx512) {
      return transpose_by_lines(from, from_pitch, to, to_pitch, rows, columns);
    }
    if (shorter >= 16)
      return transpose_by_squares<16 / sizeof(From)>(from, from_pitch, to, to_pitch, rows, columns);
  }
  for (size_t row = 0; row < rows; ++row) {
    for (size_t column = 0; column < columns; ++column) {
      to[column * to_pitch + row] = static_cast<To>(from[row * from_pitch + column]);
    }
  }
}

}  // namespace kinescope
