#pragma once

#include <string>

#include "kernels/runtime/formatted.hpp"

namespace kinescope::ui {

/// "3.16 µs", "41.5 ms".
inline std::string time_text(double seconds) {
  if (seconds < 0.9995e-6) return formatted("{:.3g} ns", 1e9 * seconds);
  if (seconds < 0.9995e-3) return formatted("{:.3g} µs", 1e6 * seconds);
  return seconds < 0.9995 ? formatted("{:.3g} ms", 1e3 * seconds) : formatted("{:.3g} s", seconds);
}

/// "4.2 mm", "310 mm".
inline std::string millimetres_text(double metres) {
  return formatted("{:.{}f} mm", 1e3 * metres, metres > -0.1 && metres < 0.1 ? 1 : 0);
}

/// "3.53 million".
inline std::string large_number_text(double number) {
  if (number < 0.9995e6) return formatted("{:.3g} thousand", number / 1e3);
  return number < 0.9995e9 ? formatted("{:.3g} million", number / 1e6)
                           : formatted("{:.3g} billion", number / 1e9);
}

/// "65,536".
inline std::string count_text(size_t count) {
  return count < 1000 ? std::to_string(count)
                      : formatted("{},{:03}", count_text(count / 1000), count % 1000);
}

}  // namespace kinescope::ui
