#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <string_view>
#include <type_traits>

namespace kinescope {

/// How arrays hold numbers. f16 is only storage: its arithmetic is f32. u8 is for an image's
/// levels, and is never a whole kernel's precision.
enum class Precision { u8 = -1, f16, f32, f64 };

using Half = _Float16;

constexpr size_t size_of(Precision precision) {
  return size_t{1} << (static_cast<int>(precision) + 1);
}

constexpr std::string_view to_string(Precision precision) {
  return std::array{"u8", "f16", "f32", "f64"}[static_cast<int>(precision) + 1];
}

constexpr Precision arithmetic_of(Precision storage) {
  return storage == Precision::f16 ? Precision::f32 : storage;
}

template <class Stored>
using Arithmetic = std::conditional_t<std::is_same_v<Stored, Half>, float, Stored>;

/// Calls `visit` with a Half, a float or a double, for its type.
template <class Visit>
decltype(auto) with_real_type(Precision precision, Visit&& visit) {
  if (precision == Precision::f16) return visit(Half{});
  return precision == Precision::f32 ? visit(float{}) : visit(double{});
}

/// The same, or with a byte.
template <class Visit>
decltype(auto) with_stored_type(Precision precision, Visit&& visit) {
  return precision == Precision::u8 ? visit(std::uint8_t{}) : with_real_type(precision, visit);
}

}  // namespace kinescope
