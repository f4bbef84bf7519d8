#pragma once

#include "engine/workspace/workspace_reading.hpp"

// The "move" of a workspace file.
namespace kinescope {

nlohmann::ordered_json move_json(const Robot& robot, const Move& move);
void read_move(WorkspaceReading& reading, const JsonField& field);

}  // namespace kinescope
