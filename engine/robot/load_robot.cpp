#include "engine/robot/load_robot.hpp"

#include <algorithm>

#include "engine/io/text.hpp"
#include "engine/robot/coordinates.hpp"
#include "engine/robot/gallery.hpp"
#include "engine/robot/inertia_check.hpp"
#include "engine/robot/limits_file.hpp"
#include "engine/robot/srdf.hpp"
#include "engine/robot/urdf.hpp"
#include "kernels/runtime/error.hpp"
#include "kernels/runtime/profiler.hpp"

namespace kinescope {
namespace {

namespace fs = std::filesystem;

/// The link behind the most joints, fingers aside, preferring one that is named as a tool.
int likely_tool(const Tree& tree) {
  const auto mentions = [](const Link& link, std::string_view words) {
    return std::ranges::any_of(
        split(words), [&](auto word) { return link.name.find(word) != std::string::npos; });
  };
  std::vector<int> depth(tree.links.size());
  std::tuple<bool, int, int> best{};
  for (int i = 1; i < std::ssize(tree.links); ++i) {
    const Link& link = tree.links[i];
    const bool counts = link.joint.independent() && !mentions(link, "finger thumb knuckle");
    depth[i] = depth[link.parent] + (counts ? 1 : 0);
    const bool is_tool = depth[i] > 0 && mentions(link, "tcp tool ee_link _ee foot");
    best = std::max(best, {is_tool, depth[i], i});
  }
  return std::get<2>(best);
}

std::vector<double> home_of(const Robot& robot) {
  auto pose = robot.poses.begin();
  for (const std::string_view usual : split("half_sitting standing ready home default")) {
    const auto found = std::ranges::find(robot.poses, usual, &NamedPose::name);
    if (found != robot.poses.end()) pose = found;
  }
  const NamedPose chosen = robot.poses.empty() ? NamedPose{} : *pose;
  return clamped(robot, posed(robot.tree, robot.tree.neutral_configuration(), chosen));
}

/// An SRDF that the user did not ask for must not keep the robot from opening.
Semantics semantics_of(Robot& robot, const fs::path& given) {
  if (!given.empty()) return read_srdf(given, robot.tree);
  try {
    if (const fs::path found = find_srdf(robot.path); !found.empty())
      return read_srdf(found, robot.tree);
  } catch (const Error& error) {
    robot.warnings.push_back(std::format("The SRDF is not used. {}", error.what()));
  }
  return {};
}

Robot load_file(const fs::path& path, const LoadOptions& options) {
  const profiler::Range range(profiler::Domain::work, "load a robot");
  Robot robot = read_urdf(path, options);
  check_inertias(robot);
  if (!options.limits.empty()) apply_limits_file(options.limits, robot);
  Semantics semantics = semantics_of(robot, options.srdf);
  robot.groups = std::move(semantics.groups);
  robot.poses = std::move(semantics.poses);
  robot.tool = semantics.tool.value_or(likely_tool(robot.tree));
  robot.home = home_of(robot);
  return robot;
}

}  // namespace

Robot load_robot(const std::string& path_or_name, const LoadOptions& options) {
  const fs::path path = path_or_name;
  std::error_code ignored;
  if (fs::is_regular_file(path, ignored) || path.has_extension() || path.has_parent_path()) {
    return load_file(path, options);
  }
  const auto entry = std::ranges::find(gallery(), path_or_name, &GalleryEntry::name);
  if (entry == gallery().end()) {
    throw Error("'{}' is neither a file nor a gallery robot. The gallery has: {}.", path_or_name,
                join(gallery(), &GalleryEntry::name));
  }
  LoadOptions merged = options;
  merged.floating |= entry->floating;
  if (merged.srdf.empty()) merged.srdf = entry->srdf;
  return load_file(entry->urdf, merged);
}

}  // namespace kinescope
