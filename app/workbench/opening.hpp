#pragma once

#include "engine/workspace/workspace_file.hpp"

namespace kinescope {

/// What the window opens. The first two replace the workspace, and the others add to it.
enum class FileKind { robot, workspace, limits, log, scene, object, photo };

std::vector<std::string> photo_extensions();

/// By its extension, and for YAML by what it holds. A gallery name is a robot.
FileKind kind_of(const std::filesystem::path& path);

/// What the workspace becomes once a file of the first four kinds is open. Throws Error.
WorkspaceFile after_opening(const std::filesystem::path& path, FileKind kind, Workspace workspace,
                            const LoadOptions& options);

}  // namespace kinescope
