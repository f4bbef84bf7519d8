#pragma once

#include <filesystem>
#include <map>
#include <string>
#include <vector>

#include "engine/robot/limits.hpp"
#include "engine/robot/shape.hpp"
#include "kernels/dynamics/tree.hpp"

namespace kinescope {

/// An SRDF group: the links of its independent joints, in the order of q.
struct Group {
  std::string name;
  std::vector<int> joints;
};

/// An SRDF state. It may set only some coordinates.
struct NamedPose {
  std::string name;
  std::map<int, double> values;  ///< By index into q.
};

/// All that a robot's files say. It does not change once loaded.
struct Robot {
  std::string name;
  std::filesystem::path path;  ///< Absolute.
  Tree tree;
  std::vector<Limits> limits;  ///< One for each velocity coordinate.
  std::vector<Shape> visuals;
  std::vector<Group> groups;
  std::vector<NamedPose> poses;
  /// Where the robot opens: its SRDF state, or the legal configuration nearest zero.
  std::vector<double> home;
  /// The default end effector: the SRDF's, or the end of the longest chain of joints.
  int tool = 0;
  /// False if no moving link has mass. Torques are then unknown, not zero.
  bool has_inertia = false;
  std::vector<std::string> warnings;
};

}  // namespace kinescope
