#pragma once

#include "engine/robot/robot.hpp"

namespace kinescope {

class XmlFile;

/// Whether its name ends in .srdf or .srdf.xacro.
bool is_srdf(const std::filesystem::path& path);

/// The SRDF that belongs to a URDF: beside it, or in a sibling `srdf` or `config` folder, with the
/// longest name that the URDF's starts with. Empty if there is none.
std::filesystem::path find_srdf(const std::filesystem::path& urdf, bool may_be_xacro = false);

struct Semantics {
  std::vector<Group> groups;
  std::vector<NamedPose> poses;
  std::vector<int> end_effectors;
  std::set<std::pair<int, int>> allowed_pairs;  ///< Links that may touch, the lower first.
  std::vector<std::string> unknown_names;       ///< Links and joints that the tree lacks.
};

/// One SRDF often serves several variants of a robot, so names that the tree lacks are passed over.
Semantics read_srdf(const XmlFile& file, const Tree& tree);

}  // namespace kinescope
