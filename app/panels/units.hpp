#pragma once

#include <cmath>
#include <numbers>

#include "app/workbench/workbench.hpp"
#include "kernels/runtime/formatted.hpp"

namespace kinescope {

/// How the interface shows a quantity that the engine holds in SI units.
struct Unit {
  double scale = 1;
  std::string name;

  /// "90°", "1.57 rad".
  std::string text(double si, int digits = 3) const {
    const double value = scale * si;
    // Whole numbers are written out, where `g` would give an exponent.
    const std::string number = std::abs(value) < std::pow(10, digits) - 0.5 || std::abs(value) > 1e6
                                   ? formatted("{:.{}g}", value, digits)
                                   : formatted("{:.0f}", value);
    return number + (name.starts_with("°") ? "" : " ") + name;
  }
};

inline Unit shown_unit(const Workbench& bench, Quantity quantity, bool is_length) {
  const std::string si = unit_of(quantity, is_length);
  if (!bench.degrees || !si.starts_with("rad")) return {1, si};
  return {180 / std::numbers::pi, "°" + si.substr(3)};
}

inline std::string capitalised(std::string_view word) {
  std::string text(word);
  text[0] = std::toupper(text[0]);
  return text;
}

/// A printf format for a position.
inline const char* position_format(const Workbench& bench, bool is_length) {
  return is_length ? "%.3f m" : bench.degrees ? "%.1f°" : "%.3f rad";
}

}  // namespace kinescope
