#pragma once

#include <urdf_model/model.h>

#include "engine/robot/robot.hpp"

namespace kinescope {

Placement placement_of(const urdf::Pose& pose);

/// Fills the visuals of a robot that has its path and tree. What cannot be read becomes a warning.
void load_visuals(const urdf::ModelInterface& model,
                  const std::vector<std::filesystem::path>& package_paths, Robot& robot);

}  // namespace kinescope
