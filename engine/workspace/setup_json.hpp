#pragma once

#include "engine/workspace/workspace_reading.hpp"

// The "setup" of a workspace file.
namespace kinescope {

nlohmann::ordered_json setup_json(const Robot& robot, const Setup& setup);

/// It gives the robot another link.
void read_tool_offset(WorkspaceReading& reading, const JsonField& field);
/// All but the tool's offset.
void read_setup(WorkspaceReading& reading, const JsonField& field);

}  // namespace kinescope
