#pragma once

#include "engine/robot/load_robot.hpp"

namespace kinescope {

/// What the URDF itself says: the name, tree, limits and visuals, with their warnings.
Robot read_urdf(const std::filesystem::path& path, const LoadOptions& options);

}  // namespace kinescope
