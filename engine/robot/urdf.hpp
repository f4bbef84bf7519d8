#pragma once

#include "engine/io/xml.hpp"
#include "engine/robot/load_robot.hpp"

namespace kinescope {

/// What the URDF itself says: the name, tree, limits and visuals, with their problems. It
/// changes the document.
Robot read_urdf(XmlFile& file, const LoadOptions& options);

}  // namespace kinescope
