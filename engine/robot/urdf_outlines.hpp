#pragma once

#include "engine/io/xml.hpp"
#include "engine/robot/robot.hpp"

namespace kinescope {

/// The shapes of each <link>, whose `link` is left to the caller. It takes the file as written,
/// before `tidy_urdf`. A fault becomes an outline's `problem`, so that the robot still opens.
std::map<pugi::xml_node, std::vector<Outline>> read_outlines(const XmlFile& urdf);

/// The pairs of links that Drake's collision filter groups let touch, the lower first.
std::set<std::pair<int, int>> read_filter_groups(const XmlFile& urdf, const Tree& tree);

}  // namespace kinescope
