#pragma once

#include "engine/control/control_setup.hpp"
#include "engine/smoothing/smoothing_setup.hpp"
#include "engine/workspace/json_field.hpp"

// The "control" and "smoothing" of a workspace file.
namespace kinescope {

nlohmann::ordered_json control_json(const ControlSetup& setup);
nlohmann::ordered_json smoothing_json(const SmoothingSetup& setup);

ControlSetup control_in(const JsonField& field);
SmoothingSetup smoothing_in(const JsonField& field);

}  // namespace kinescope
