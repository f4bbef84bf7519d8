#pragma once

#include "engine/collision/checker.hpp"
#include "engine/motion/path.hpp"
#include "engine/scene/scene.hpp"

namespace kinescope {

/// What a path meets.
struct PathCheck {
  struct Meeting {
    double progress = 0;
    std::array<std::string, 2> parts;  ///< Empty if the path is too long to check.
  };
  std::optional<Meeting> impact;  ///< The first that is not allowed.
  /// Pairs that touch at its start, and then part or keep still.
  std::vector<std::array<std::string, 2>> touching;
};

/// Checks all of a path in the checker's world, which it leaves with fewer pairs. `handed` names an
/// object that is grasped or set down at the end, and so may be touched in the last millimetres.
PathCheck check_path(const Path& path, const Tree& tree, const std::string& handed,
                     Checker& checker);

/// The links whose joints lie between two. The world is -1.
std::vector<int> links_between(const Tree& tree, int link, int other);
/// Whether any joint between two links differs between rows of q. -1 is the world.
bool moves_between(const Tree& tree, int link, int other, std::span<const double> q);

}  // namespace kinescope
