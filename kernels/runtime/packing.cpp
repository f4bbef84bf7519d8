#include "kernels/runtime/packing.hpp"

#include <immintrin.h>

#include <algorithm>
#include <bit>
#include <cstring>

namespace kinescope {
namespace {

/// As many numbers as one read of the bits can tell of, in whole lines.
constexpr size_t stretch = 48;

/// Tells which of the next numbers are kept, from one row into the next.
struct Cursor {
  const std::uint8_t* bits;
  size_t period;
  size_t number = 0;

  /// Of at most a stretch.
  std::uint64_t take(size_t count) {
    std::uint64_t word = 0;
    std::memcpy(&word, bits + number / 8, sizeof word);
    const std::uint64_t kept = word >> number % 8 & ((std::uint64_t{1} << count) - 1);
    number += count;
    if (number >= period) number -= period;
    return kept;
  }
};

template <class Real>
[[gnu::target("avx512f,popcnt,bmi2")]] __m512i next_line(const Real*& packed, unsigned kept) {
  const __m512i numbers = _mm512_loadu_si512(packed);
  packed += std::popcount(kept);
  return sizeof(Real) == 4 ? _mm512_maskz_expand_epi32(kept, numbers)
                           : _mm512_maskz_expand_epi64(kept, numbers);
}

/// Up to a line.
template <class Real>
[[gnu::target("avx512f,popcnt,bmi2"), gnu::always_inline]] inline void store_some(
    const Real*& packed, Cursor& cursor, Real*& to, size_t count) {
  _mm512_mask_storeu_epi32(to, (1U << count * sizeof(Real) / 4) - 1,
                           next_line(packed, cursor.take(count)));
  to += count;
}

template <bool PastCache, class Real>
[[gnu::target("avx512f,popcnt,bmi2")]] void unpack_lines(const Real* packed, Cursor cursor,
                                                         Real* to, size_t count) {
  constexpr size_t line = 64 / sizeof(Real);
  const Real* const end = to + count;
  store_some(packed, cursor, to, -reinterpret_cast<std::uintptr_t>(to) % 64 / sizeof(Real));
  while (to + stretch <= end) {
    const std::uint64_t kept = cursor.take(stretch);
#pragma GCC unroll 6
    for (size_t first = 0; first < stretch; first += line, to += line) {
      const __m512i numbers = kept == 0 ? _mm512_setzero_si512()
                                        : next_line(packed, kept >> first & ((1U << line) - 1));
      PastCache ? _mm512_stream_si512(reinterpret_cast<__m512i*>(to), numbers)
                : _mm512_store_si512(to, numbers);
    }
  }
  while (to < end) store_some(packed, cursor, to, std::min<size_t>(line, end - to));
  if (PastCache) _mm_sfence();
}

}  // namespace

Packing::Packing(const std::vector<bool>& is_kept, InstructionSet instructions)
    : instructions_(instructions),
      width_(is_kept.size()),
      kept_(std::ranges::count(is_kept, true)),
      period_(width_ * (1 + stretch / width_)),
      bits_(period_ / 8 + 8) {
  for (size_t k = 0; k < 8 * bits_.size(); ++k) {
    if (is_kept[k % width_]) bits_[k / 8] |= 1 << k % 8;
  }
}

template <class Real>
void Packing::unpack(const Real* packed, Real* rows, size_t count, bool past_cache) const {
  Cursor cursor{bits_.data(), period_};
  const size_t numbers = count * width_;
  if (instructions_ == InstructionSet::avx512) {
    return past_cache ? unpack_lines<true>(packed, cursor, rows, numbers)
                      : unpack_lines<false>(packed, cursor, rows, numbers);
  }
  std::fill_n(rows, numbers, Real{0});
  for (size_t first = 0; first < numbers; first += stretch) {
    for (auto kept = cursor.take(std::min(stretch, numbers - first)); kept != 0; kept &= kept - 1)
      rows[first + std::countr_zero(kept)] = *packed++;
  }
}

template void Packing::unpack(const float*, float*, size_t, bool) const;
template void Packing::unpack(const double*, double*, size_t, bool) const;

}  // namespace kinescope
