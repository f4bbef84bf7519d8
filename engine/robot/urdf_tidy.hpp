#pragma once

#include <string>
#include <vector>

#include "engine/io/xml.hpp"

namespace kinescope {

/// Rewrites a URDF, in memory, into the strict form that urdfdom reads whole. Throws Error, with
/// the line, on whatever has no one meaning.
void tidy_urdf(XmlFile& urdf, std::vector<std::string>& warnings);

}  // namespace kinescope
