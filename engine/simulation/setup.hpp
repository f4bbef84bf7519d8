#pragma once

#include <array>
#include <optional>
#include <string_view>

#include "kernels/simulation/rollout.hpp"

namespace kinescope {

/// Standard deviations among an ensemble's robots. The first robot has none.
struct Deviations {
  double start = 0;    ///< Of each angle, in radians. Lengths get a tenth of it, in metres.
  double payload = 0;  ///< In kg. No payload falls below zero.
  double gain = 0;     ///< Of the logarithm of a factor on all the gains.

  bool operator==(const Deviations&) const = default;
};

/// How the user wants a robot simulated. It starts at rest, at the start of the workspace's move.
struct SimulationSetup {
  Drive drive = Drive::pd;
  Integrator integrator = Integrator::euler;
  std::optional<double> step{};  ///< Chosen from the robot's inertia, unless given.
  double stiffness = 1;          ///< These two scale the gains that are chosen in the same way.
  double damping = 1;
  bool has_limits = true;  ///< Stops, and motors that saturate.
  bool saturates = true;   ///< Off leaves only the stops.
  bool has_losses = true;  ///< The URDF's damping and friction.
  bool has_ground = true;  ///< For a floating robot.
  size_t count = 1;
  Deviations spreads{};

  bool operator==(const SimulationSetup&) const = default;
};

inline constexpr size_t largest_ensemble = size_t{1} << 20;

constexpr std::string_view to_string(Drive drive) {
  return std::array{"passive", "gravity", "pd", "computed-torque",
                    "torques"}[static_cast<size_t>(drive)];
}

constexpr std::string_view to_string(Integrator integrator) {
  return integrator == Integrator::euler ? "euler" : "rk4";
}

}  // namespace kinescope
