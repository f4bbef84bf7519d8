#pragma once

#include <nlohmann/json_fwd.hpp>

#include "engine/scene/scene.hpp"
#include "engine/workspace/json_field.hpp"

// The "scene" of a workspace file.
namespace kinescope {

/// Paths are as `path_json` gives them.
nlohmann::ordered_json scene_json(const Scene& scene, const Tree& tree,
                                  const std::filesystem::path& folder);

/// What the reader of the whole file knows.
struct SceneContext {
  const Tree& tree;
  std::filesystem::path folder;
  /// None if the robot has changed and lost it.
  std::function<std::optional<int>(const JsonField& name)> find_link;
  /// The same, but with a stand-in for one that is lost.
  std::function<int(const JsonField& name, const std::string& object)> find_holder;
  std::function<void(std::string change)> note;
};

Scene scene_in(const JsonField& field, const SceneContext& context);

}  // namespace kinescope
