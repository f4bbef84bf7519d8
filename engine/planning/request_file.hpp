#pragma once

#include "engine/motion/workspace.hpp"

// docs/commands.md describes these files.
namespace kinescope::planning {

/// Takes a moveit_msgs/MotionPlanRequest in YAML as the workspace's problem: its group, start,
/// goal, held objects, time limit and speed. `group` stands over the file's. Returns notes. Throws
/// Error, naming the file and the line, and then leaves the workspace as it was.
std::vector<std::string> apply_request(const std::filesystem::path& path, Workspace& workspace,
                                       std::optional<int> group = {});

/// Whether a YAML file is a request, rather than a scene, a trajectory or limits. It never throws.
bool is_request_file(const std::filesystem::path& path);

}  // namespace kinescope::planning
