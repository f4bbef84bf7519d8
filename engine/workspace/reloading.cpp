#include "engine/workspace/reloading.hpp"

#include <algorithm>

namespace kinescope {

LoadOptions options_of(const Robot& robot) {
  const RobotSource& source = *robot.source;
  return {.floating = source.floating,
          .srdf = source.srdf,
          .limits = robot.limits_file,
          .package_paths = source.package_paths,
          .arguments = source.arguments};
}

Robot load_again(const Robot& robot, const LoadOptions& options) {
  const std::string& name = robot.source->gallery_name;
  return name.empty() ? load_robot(robot.path, options) : load_gallery_robot(name, options);
}

std::optional<std::string> spoilt_file(const Robot& before, const Robot& after) {
  using enum ModelProblem::Kind;
  if (before.source->urdf != after.source->urdf) return std::nullopt;
  for (const ModelProblem& problem : after.problems) {
    const bool is_new = std::ranges::none_of(before.problems, [&](const ModelProblem& old) {
      return old.kind == problem.kind && old.link == problem.link;
    });
    if (is_new && (problem.kind == missing_file || problem.kind == unreadable_file ||
                   (problem.kind == other_file && after.groups.empty() && !before.groups.empty())))
      return problem.text;
  }
  return std::nullopt;
}

}  // namespace kinescope
