#pragma once

#include <array>
#include <limits>

#include "kernels/dynamics/tree.hpp"

namespace kinescope {

inline constexpr double unlimited = std::numeric_limits<double>::infinity();

/// Limits of one velocity coordinate. One that no file gives is infinite.
struct Limits {
  double lower = -unlimited;
  double upper = unlimited;
  double velocity = unlimited;
  double acceleration = unlimited;
  double jerk = unlimited;
  double effort = unlimited;

  bool operator==(const Limits&) const = default;
};

/// One of those numbers.
struct LimitKind {
  std::string_view name;
  double Limits::* member;
};

inline constexpr std::array<LimitKind, 6> limit_kinds{{{"lower", &Limits::lower},
                                                       {"upper", &Limits::upper},
                                                       {"velocity", &Limits::velocity},
                                                       {"acceleration", &Limits::acceleration},
                                                       {"jerk", &Limits::jerk},
                                                       {"effort", &Limits::effort}}};

/// A velocity, acceleration, jerk or effort as files write it: zero, -1 and 1e16 all mean none.
double rate_limit(double written);

/// Narrows the position range to two bounds as files write them: both zero means none. A range that
/// would leave the joint no room is ignored.
void narrow_range(Limits& limits, double lower, double upper);

/// Narrows a coordinate's limits to those of a joint that it moves, its own or a follower.
void narrow_limits(Limits& coordinate, const Limits& given, const Joint& joint);

}  // namespace kinescope
