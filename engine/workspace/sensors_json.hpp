#pragma once

#include "engine/sensing/sensor.hpp"
#include "engine/workspace/workspace_reading.hpp"

// The "sensors" of a workspace file.
namespace kinescope {

nlohmann::ordered_json sensor_json(const Sensor& sensor, const Tree& tree);
nlohmann::ordered_json sensors_json(const std::vector<Sensor>& sensors, const Tree& tree);

/// Work in hand is kept: settings and stages that cannot run are refused only when they are run.
std::vector<Sensor> sensors_in(WorkspaceReading& reading, const JsonField& field);

}  // namespace kinescope
