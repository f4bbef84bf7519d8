#pragma once

#include <cstddef>
#include <string_view>

namespace kinescope {

enum class Precision { f32, f64 };

constexpr size_t size_of(Precision precision) { return precision == Precision::f32 ? 4 : 8; }

constexpr std::string_view to_string(Precision precision) {
  return precision == Precision::f32 ? "f32" : "f64";
}

/// Calls `visit` with a float or a double, for its type.
template <class Visit>
decltype(auto) with_real_type(Precision precision, Visit&& visit) {
  return precision == Precision::f32 ? visit(float{}) : visit(double{});
}

}  // namespace kinescope
