#pragma once

#include "engine/robot/robot.hpp"

namespace kinescope {

/// The true shapes of a link, in its frame.
struct LinkSolids {
  std::vector<Solid> solids;
  /// They are its visuals, as it has no collision shapes, or one that cannot be read.
  bool is_visual = false;
  /// In that last case, the file or the element, and the cause. Users should be told.
  std::string passed_over;
  /// If it should have shapes and some are lacking: the file or the element, and the cause.
  std::string problem;
};

/// One for each link. It reads the meshes that the robot's `outlines` name, each once.
std::vector<LinkSolids> read_link_solids(const Robot& robot);

}  // namespace kinescope
