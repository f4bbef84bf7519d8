#pragma once

#include "engine/sensing/sensor.hpp"
#include "engine/workspace/json_field.hpp"

// The "sensors" of a workspace file.
namespace kinescope {

nlohmann::ordered_json sensor_json(const Sensor& sensor, const Tree& tree);
nlohmann::ordered_json sensors_json(const std::vector<Sensor>& sensors, const Tree& tree);

/// The link of that name, or a stand-in if the robot has changed and lost it.
using FindMount = std::function<int(const JsonField& name, const std::string& sensor)>;

/// Work in hand is kept: settings and stages that cannot run are refused only when they are run.
std::vector<Sensor> sensors_in(const JsonField& field, const FindMount& find_mount);

}  // namespace kinescope
