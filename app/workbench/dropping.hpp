#pragma once

#include <filesystem>
#include <vector>

namespace kinescope {

class Workbench;

/// Opens each, after those that it depends on: a robot, then its SRDF, then a scene, and so on. The
/// first that fails ends it.
void open_together(Workbench& bench, std::vector<std::filesystem::path> paths);

}  // namespace kinescope
