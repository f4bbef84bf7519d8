#pragma once

#include <array>
#include <cstddef>
#include <string_view>
#include <type_traits>

namespace kinescope {

/// How arrays hold numbers. f16 is only storage: its arithmetic is f32.
enum class Precision { f16, f32, f64 };

using Half = _Float16;

constexpr size_t size_of(Precision precision) { return size_t{2} << static_cast<int>(precision); }

constexpr std::string_view to_string(Precision precision) {
  return std::array{"f16", "f32", "f64"}[static_cast<size_t>(precision)];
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

}  // namespace kinescope
