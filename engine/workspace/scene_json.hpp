#pragma once

#include <nlohmann/json_fwd.hpp>

#include "engine/scene/scene.hpp"
#include "engine/workspace/workspace_reading.hpp"

// The "scene" of a workspace file.
namespace kinescope {

/// Paths are as `path_json` gives them.
nlohmann::ordered_json scene_json(const Scene& scene, const Tree& tree,
                                  const std::filesystem::path& folder);

Scene scene_in(WorkspaceReading& reading, const JsonField& field);

}  // namespace kinescope
