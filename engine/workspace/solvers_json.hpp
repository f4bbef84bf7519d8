#pragma once

#include "engine/control/control_setup.hpp"
#include "engine/planning/planning_setup.hpp"
#include "engine/smoothing/smoothing_setup.hpp"
#include "engine/workspace/workspace_reading.hpp"

// The "control", "smoothing" and "planning" of a workspace file.
namespace kinescope {

nlohmann::ordered_json control_json(const ControlSetup& setup);
nlohmann::ordered_json smoothing_json(const SmoothingSetup& setup);
nlohmann::ordered_json planning_json(const PlanningSetup& setup, const Tree& tree);

ControlSetup control_in(const JsonField& field);
SmoothingSetup smoothing_in(const JsonField& field);
/// A pose goal is left out if the robot has lost its link.
PlanningSetup planning_in(WorkspaceReading& reading, const JsonField& field);

}  // namespace kinescope
