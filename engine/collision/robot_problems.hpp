#pragma once

#include "engine/robot/robot.hpp"

// A robot's collision meshes are read only when they are needed, so it knows nothing of them
// itself.
namespace kinescope {

/// Its own, and those of its collision shapes, in the order of its links.
std::vector<ModelProblem> problems_of(const Robot& robot);

/// Besides its `files`: its limits file and its collision meshes.
std::set<std::filesystem::path> further_files_of(const Robot& robot);

/// "missing file".
std::string_view to_string(ModelProblem::Kind kind);

}  // namespace kinescope
