#pragma once

#include <array>

#include "engine/motion/timed_move.hpp"

// Which joint of a motion runs out of torque first, and why.
namespace kinescope {

/// What a motor works against. All but the payload are of the bare robot.
enum class Cause { gravity, payload, inertia, velocity, friction, wrench };

inline constexpr std::array causes{Cause::gravity,  Cause::payload,  Cause::inertia,
                                   Cause::velocity, Cause::friction, Cause::wrench};

constexpr std::string_view to_string(Cause cause) {
  return std::array{
      "gravity", "payload", "inertia", "velocity", "friction", "wrench"}[static_cast<size_t>(
      cause)];
}

/// One coordinate's torque at one time.
struct Load {
  double time = 0;
  std::array<double, causes.size()> parts{};

  double operator[](Cause cause) const { return parts[static_cast<size_t>(cause)]; }
  double total() const;
  /// The one that adds most to the total.
  Cause chief_cause() const;
};

struct JointLoads {
  int link = 0;
  Coordinate coordinate;
  double limit = unlimited;
  Load peak{};
  std::optional<Load> saturation{};  ///< When it first reaches its limit.
  /// The heaviest that keeps it within its limit, with the same centre, path and timing.
  double most_payload = unlimited;
  std::vector<Load> curve{};  ///< For plotting: the greatest of each short stretch.

  /// Of its limit, at the peak.
  double share() const { return std::abs(peak.total()) / limit; }
  /// The one that needs explaining.
  const Load& crux() const { return saturation ? *saturation : peak; }
};

/// Each motor's, with those that saturate first at the front, and then those that come nearest.
/// Throws Error if the model has no inertias or no motors.
std::vector<JointLoads> loads_of(const Workspace& workspace, const TimedMove& timed, int threads);

/// What those come to, in a sentence or two.
std::string verdict_of(std::span<const JointLoads> joints);

}  // namespace kinescope
