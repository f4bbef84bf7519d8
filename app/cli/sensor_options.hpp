#pragma once

#include "app/cli/options.hpp"

namespace kinescope::cli {

/// A sensor that the options ask for.
struct ChosenSensor {
  Sensor sensor;
  bool is_preset = false;  ///< It then has no mounting yet.
};

/// One or more, with the optics and the chain that the options give. Throws Error.
std::vector<ChosenSensor> choose_sensors(const Options& options, std::span<const Sensor> saved);

/// As the options say, with the robot at those poses.
void mount(ChosenSensor& chosen, const Options& options, const Workspace& workspace,
           std::span<const double> link_poses);

}  // namespace kinescope::cli
