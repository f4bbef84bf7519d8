#pragma once

#include <map>
#include <string>
#include <vector>

#include "engine/io/xml.hpp"

namespace kinescope {

/// Why each was dropped, by its <link>.
using DroppedVisuals = std::map<pugi::xml_node, std::vector<std::string>>;

/// Rewrites a URDF, in memory, into the strict form that urdfdom reads whole. Throws Error, with
/// the line, on whatever has no one meaning.
DroppedVisuals tidy_urdf(XmlFile& urdf);

}  // namespace kinescope
