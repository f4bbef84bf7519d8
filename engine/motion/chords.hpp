#pragma once

#include "engine/motion/path.hpp"

namespace kinescope {

/// Points along a path, between which straight lines stand in for it.
struct Chords {
  std::vector<double> progress;  ///< From 0 to 1.
  std::vector<double> q;         ///< A row for each.
};

/// No point of the robot strays from them by more than `tolerance`.
/// `reach` is the furthest that the robot's shapes lie from their links' origins.
Chords chords_of(const Path& path, const Tree& tree, double reach, double tolerance);

}  // namespace kinescope
