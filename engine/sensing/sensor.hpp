#pragma once

#include <variant>

#include "kernels/dynamics/tree.hpp"
#include "kernels/rays/optics.hpp"
#include "kernels/sensor/stage.hpp"

namespace kinescope {

using Optics = std::variant<rays::Camera, rays::Lidar>;

struct Sensor {
  std::string name;  ///< No other sensor has it.
  Optics optics{};
  std::optional<int> link{};  ///< What it is mounted on, or else the world.
  Placement placement{};      ///< In that frame. It looks along its own x, with z up.
  double rate = 30;           ///< Frames a second, along a trajectory.

  /// What is done to a camera's colours, or to a lidar's returns.
  std::vector<sensor::Stage> chain{};
  bool is_fused = true;
  unsigned seed = 0;

  bool is_lidar() const { return std::holds_alternative<rays::Lidar>(optics); }
  bool operator==(const Sensor&) const = default;
};

}  // namespace kinescope
