#pragma once

#include "engine/workspace/json_field.hpp"
#include "engine/workspace/workspace_file.hpp"

// The "simulation", "field" and "view" of a workspace file. What a file leaves out stays as it is.
namespace kinescope {

nlohmann::ordered_json simulation_json(const SimulationSetup& setup);
nlohmann::ordered_json field_json(const Field& field);
nlohmann::ordered_json view_json(const View& view);

void read_simulation(const JsonField& field, SimulationSetup& setup);
void read_field(const JsonField& given, Field& field);
void read_view(const JsonField& field, View& view);

}  // namespace kinescope
