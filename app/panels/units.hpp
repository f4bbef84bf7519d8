#pragma once

#include <numbers>

#include "app/workbench/workbench.hpp"

namespace kinescope {

/// How the interface shows a quantity that the engine holds in SI units.
struct Unit {
  double scale = 1;
  std::string name;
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
  return is_length ? "%.3f m" : bench.degrees ? "%.1f°" : "%.3f";
}

}  // namespace kinescope
