#pragma once

#include "engine/workspace/json_field.hpp"
#include "engine/workspace/workspace_file.hpp"

// The "robot" of a workspace file.
namespace kinescope {

/// Paths are as `path_json` gives them.
nlohmann::ordered_json robot_json(const Robot& robot, const std::filesystem::path& folder);

struct SavedRobot {
  Robot robot;
  bool has_changed;  ///< Whether its files differ from those that the workspace was saved with.
};

/// Loads it. What `options` gives takes the place of the file's.
SavedRobot robot_in(const JsonField& field, const std::filesystem::path& folder,
                    LoadOptions options);

}  // namespace kinescope
