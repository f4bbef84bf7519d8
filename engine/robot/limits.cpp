#include "engine/robot/limits.hpp"

#include <algorithm>
#include <cmath>

namespace kinescope {
namespace {

double bound(double written) {
  return std::abs(written) < 1e15 ? written : std::copysign(unlimited, written);
}

}  // namespace

double rate_limit(double written) {
  return written == 0 || written == -1 ? unlimited : bound(std::abs(written));
}

void narrow_range(Limits& limits, double lower, double upper) {
  if (lower == 0 && upper == 0) return;
  const double low = std::max(limits.lower, bound(std::min(lower, upper)));
  const double high = std::min(limits.upper, bound(std::max(lower, upper)));
  const bool locks_joint = lower == upper && limits.lower == -unlimited && std::isfinite(low);
  if (low < high || locks_joint) {
    limits.lower = low;
    limits.upper = high;
  }
}

void narrow_limits(Limits& coordinate, const Limits& given, const Joint& joint) {
  const auto [leader, multiplier, offset] = joint.mimic.value_or(Mimic{});
  if (multiplier == 0) return;
  if (joint.mimic) {
    if (given.lower < given.upper) {
      narrow_range(coordinate, (given.lower - offset) / multiplier,
                   (given.upper - offset) / multiplier);
    }
  } else {
    // A joint's own range stands even where a follower's, read earlier, contradicts it.
    const Limits followers = coordinate;
    coordinate.lower = given.lower;
    coordinate.upper = given.upper;
    narrow_range(coordinate, followers.lower, followers.upper);
    coordinate.effort = given.effort;
  }
  for (const auto rate : {&Limits::velocity, &Limits::acceleration, &Limits::jerk}) {
    coordinate.*rate = std::min(coordinate.*rate, given.*rate / std::abs(multiplier));
  }
}

}  // namespace kinescope
