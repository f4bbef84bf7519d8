#include "kernels/runtime/packing.hpp"

#include <immintrin.h>

#include <algorithm>
#include <bit>
#include <cstring>

#include "kernels/runtime/device.hpp"

namespace kinescope {
namespace {

/// Tells which of the next numbers are kept, from one row into the next.
struct Cursor {
  const std::uint8_t* bits;
  size_t width;
  size_t number = 0;

  /// Of at most 16.
  unsigned take(size_t count) {
    std::uint32_t word = 0;
    std::memcpy(&word, bits + number / 8, sizeof word);
    const unsigned kept = word >> number % 8 & ((1U << count) - 1);
    number += count;
    if (number >= width) [[unlikely]]
      number -= width;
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

template <bool PastCache, class Real>
[[gnu::target("avx512f,popcnt,bmi2")]] void unpack_lines(const Real* packed, Cursor cursor,
                                                         Real* to, size_t count) {
  constexpr size_t line = 64 / sizeof(Real);
  const auto words_of = [](size_t numbers) { return (1U << numbers * sizeof(Real) / 4) - 1; };
  const Real* const end = to + count;
  const size_t lead = -reinterpret_cast<std::uintptr_t>(to) % 64 / sizeof(Real);
  _mm512_mask_storeu_epi32(to, words_of(lead), next_line(packed, cursor.take(lead)));
  for (to += lead; to + line <= end; to += line) {
    const __m512i numbers = next_line(packed, cursor.take(line));
    PastCache ? _mm512_stream_si512(reinterpret_cast<__m512i*>(to), numbers)
              : _mm512_store_si512(to, numbers);
  }
  _mm512_mask_storeu_epi32(to, words_of(end - to), next_line(packed, cursor.take(end - to)));
  if (PastCache) _mm_sfence();
}

}  // namespace

Packing::Packing(const std::vector<bool>& is_kept)
    : width_(is_kept.size()), kept_(std::ranges::count(is_kept, true)), bits_(width_ / 8 + 4) {
  for (size_t k = 0; k < 8 * bits_.size(); ++k) {
    if (is_kept[k % width_]) bits_[k / 8] |= 1 << k % 8;
  }
}

template <class Real>
void Packing::unpack(const Real* packed, Real* rows, size_t count, bool past_cache) const {
  Cursor cursor{bits_.data(), width_};
  const size_t numbers = count * width_;
  if (cpu_info().instructions == InstructionSet::avx512) {
    return past_cache ? unpack_lines<true>(packed, cursor, rows, numbers)
                      : unpack_lines<false>(packed, cursor, rows, numbers);
  }
  std::fill_n(rows, numbers, Real{0});
  for (size_t first = 0; first < numbers; first += least_width) {
    for (unsigned kept = cursor.take(std::min(least_width, numbers - first)); kept != 0;
         kept &= kept - 1)
      rows[first + std::countr_zero(kept)] = *packed++;
  }
}

template void Packing::unpack(const float*, float*, size_t, bool) const;
template void Packing::unpack(const double*, double*, size_t, bool) const;

}  // namespace kinescope
