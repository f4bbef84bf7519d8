#pragma once

#include <nlohmann/json_fwd.hpp>

#include "engine/workspace/workspace_file.hpp"

namespace kinescope {

/// What its robot was loaded with.
LoadOptions options_of(const Robot& robot);

/// Reads a robot's files again. Throws Error.
Robot load_again(const Robot& robot, const LoadOptions& options);

/// If only files that the URDF brings with it have changed, the first that can no longer be used.
std::optional<std::string> spoilt_file(const Robot& before, const Robot& after);

/// The same work on another reading of its robot. Settings follow the names of links and joints,
/// just as through a workspace file, and `changes` says which had to go. Throws Error.
WorkspaceFile carried_over(const Workspace& workspace, Robot robot);

/// As its file would hold it, with absolute paths.
nlohmann::ordered_json workspace_json(const Workspace& workspace);

}  // namespace kinescope
