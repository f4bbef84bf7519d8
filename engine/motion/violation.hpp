#pragma once

#include <string>

#include "engine/robot/coordinates.hpp"

namespace kinescope {

enum class Quantity { position, velocity, acceleration, jerk, torque };

std::string_view to_string(Quantity quantity);
/// "rad/s²", or "m/s²" for a length.
std::string unit_of(Quantity quantity, bool is_length);
/// The limit on a quantity other than position.
double Limits::* limit_on(Quantity quantity);

struct Violation {
  int coordinate = -1;  ///< Into v, if it is one coordinate's.
  Quantity quantity = Quantity::position;
  std::string text;
};

/// Whether a peak is over its limit by more than rounding.
inline bool exceeds(double peak, double limit) { return peak > limit * (1 + 1e-6); }

inline constexpr double position_tolerance = 1e-6;

Violation over_limit(const Coordinate& coordinate, Quantity quantity, double peak, double limit,
                     std::string_view remark = "");
Violation out_of_range(const Joint& joint, double position, const Limits& limits);
/// "-1 to 2 rad".
std::string range_text(const Joint& joint, const Limits& limits);

}  // namespace kinescope
