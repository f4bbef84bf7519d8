#pragma once

#include "engine/motion/workspace.hpp"

namespace kinescope {

/// The tool, as a place on one of the URDF's links.
ToolOffset tool_of(const Workspace& workspace);

/// Puts the tool there. Unless that is a link's own frame, it gives the workspace another robot,
/// whose other links are as they were.
void set_tool(Workspace& workspace, const ToolOffset& offset);

/// Throws Error if the setup has a wrench, of which `work` can take no account.
void refuse_wrench(const Workspace& workspace, std::string_view work);

}  // namespace kinescope
