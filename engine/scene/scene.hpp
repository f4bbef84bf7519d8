#pragma once

#include <glm/vec4.hpp>

#include <algorithm>
#include <filesystem>
#include <map>

#include "kernels/collision/solid.hpp"

namespace kinescope {

struct SceneObject {
  std::string name;             ///< No other object, and no link, has it.
  Placement placement{};        ///< In the world, or in the frame of the link that holds it.
  std::vector<Solid> solids{};  ///< One or more, in the object's frame.
  std::optional<int> holder{};  ///< A link. No object with a plane has one.
  /// Links that may touch it while it is held, besides those that are fixed to its holder.
  std::vector<int> touch_links{};
  glm::vec4 colour{0.62F, 0.66F, 0.72F, 1};  ///< sRGB and opacity.
  /// The file that its one mesh or cloud was read from, if there is one.
  std::filesystem::path source{};

  bool operator==(const SceneObject&) const = default;
};

/// Of two links or objects, in alphabetical order.
using NamePair = std::pair<std::string, std::string>;

inline NamePair name_pair(const std::string& a, const std::string& b) { return std::minmax(a, b); }

/// What stands around a robot, and what it holds.
struct Scene {
  std::vector<SceneObject> objects;
  /// Whether a pair may touch, where the scene's file or the user says. It stands over all else.
  std::map<NamePair, bool> allowed{};

  bool operator==(const Scene&) const = default;

  std::optional<size_t> find(std::string_view name) const {
    const auto found = std::ranges::find(objects, name, &SceneObject::name);
    return found != objects.end() ? std::optional(found - objects.begin()) : std::nullopt;
  }
};

inline constexpr size_t most_scene_solids = 100'000;

}  // namespace kinescope
