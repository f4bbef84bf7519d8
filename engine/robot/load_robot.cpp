#include "engine/robot/load_robot.hpp"

#include <algorithm>

#include "engine/collision/robot_shapes.hpp"
#include "engine/io/files.hpp"
#include "engine/io/size_limit.hpp"
#include "engine/io/text.hpp"
#include "engine/robot/coordinates.hpp"
#include "engine/robot/gallery.hpp"
#include "engine/robot/inertia_check.hpp"
#include "engine/robot/limits_file.hpp"
#include "engine/robot/srdf.hpp"
#include "engine/robot/tool.hpp"
#include "engine/robot/urdf.hpp"
#include "engine/robot/xacro.hpp"
#include "kernels/runtime/digest.hpp"
#include "kernels/runtime/error.hpp"
#include "kernels/runtime/profiler.hpp"

namespace kinescope {
namespace {

namespace fs = std::filesystem;

std::vector<double> home_of(const Robot& robot) {
  auto pose = robot.poses.begin();
  for (const std::string_view usual : split("half_sitting standing ready home default")) {
    const auto found = std::ranges::find(robot.poses, usual, &NamedPose::name);
    if (found != robot.poses.end()) pose = found;
  }
  const NamedPose chosen = robot.poses.empty() ? NamedPose{} : *pose;
  return clamped(robot.tree, robot.limits,
                 posed(robot.tree, robot.tree.neutral_configuration(), chosen));
}

/// An SRDF that the user did not ask for must not keep the robot from opening. The file's bytes are
/// added to `text`.
Semantics semantics_of(Robot& robot, const fs::path& given, const fs::path& usual,
                       std::string& text) {
  const auto read = [&](const fs::path& path) {
    robot.files.insert(fs::absolute(path).lexically_normal());
    Semantics semantics = read_srdf(path, robot.tree);
    text += read_file(path);
    // An SRDF that serves several variants of a robot is expected to name what one of them lacks.
    if (!semantics.unknown_names.empty() && (path == given || path.stem() == robot.path.stem())) {
      robot.problems.push_back(
          {.text = formatted("{}: the robot lacks these, so groups and states leave them out: {}.",
                             path.string(), join(semantics.unknown_names))});
    }
    return semantics;
  };
  if (!given.empty()) return read(given);
  try {
    if (const fs::path found = usual.empty() ? find_srdf(robot.path) : usual; !found.empty())
      return read(found);
  } catch (const Error& error) {
    robot.problems.push_back({.text = formatted("The SRDF is not used. {}", error.what())});
  }
  return {};
}

/// `urdf` is the file's bytes, and becomes what xacro makes of them if they are xacro.
Robot read_description(const fs::path& path, const LoadOptions& options, std::string& urdf) {
  std::optional<XmlFile> file(std::in_place, path, urdf, "robot");
  Expansion expansion;
  if (is_xacro(*file)) {
    expansion = expand_xacro(path, options);
    urdf = std::move(expansion.urdf);
    file.emplace(path, urdf, "robot", false);
    if (!file->root().child("link"))
      throw Error("{}: it makes no links. Open the file that includes it.", path.string());
  }
  const std::vector<ModelProblem> strays = stray_macros(*file);
  Robot robot = read_urdf(*file, options);
  robot.problems.insert(robot.problems.end(), strays.begin(), strays.end());
  expansion.files.push_back(path);
  for (const fs::path& source : expansion.files)
    robot.files.insert(fs::absolute(source).lexically_normal());
  for (const auto& [name, value] : options.arguments) {
    if (expansion.arguments.contains(name)) continue;
    robot.problems.push_back(
        {.text = formatted("{}: it has no argument '{}'. It has {}.", path.string(), name,
                           expansion.arguments.empty() ? "none" : join(expansion.arguments))});
  }
  return robot;
}

Robot load_file(const fs::path& path, const LoadOptions& options, const GalleryEntry& entry = {}) {
  if (extension_of(path) == ".srdf") {
    throw Error("{}: an SRDF only adds to a robot. Open its URDF, with --srdf if need be.",
                path.string());
  }
  const profiler::Range range(profiler::Domain::work, "load a robot");
  LoadOptions merged = options;
  merged.floating |= entry.floating;
  std::string urdf = read_file(path, most_xml_bytes, "a robot's file");
  Robot robot = read_description(path, merged, urdf);
  std::string text = urdf;
  check_inertias(robot);
  robot.urdf_limits = robot.limits;
  if (!options.limits.empty()) apply_limits_file(options.limits, robot);
  Semantics semantics = semantics_of(robot, options.srdf, entry.srdf, text);
  robot.source = std::make_shared<RobotSource>(entry.name, options.floating, options.srdf,
                                               options.package_paths, digest(text),
                                               options.arguments, std::move(urdf));
  robot.groups = std::move(semantics.groups);
  robot.poses = std::move(semantics.poses);
  robot.end_effectors = std::move(semantics.end_effectors);
  robot.allowed_pairs.merge(semantics.allowed_pairs);
  robot.tool = likely_tool(robot);
  robot.home = home_of(robot);
  robot.shapes = std::make_shared<RobotShapes>();
  if (options.settles_home && robot.poses.empty())
    robot.home = robot.shapes->usual_pairs(robot).home;
  return robot;
}

}  // namespace

Robot load_robot(const std::string& path_or_name, const LoadOptions& options) {
  const fs::path path = path_or_name;
  std::error_code ignored;
  if (fs::is_regular_file(path, ignored) || path.has_extension() || path.has_parent_path()) {
    return load_file(path, options);
  }
  return load_gallery_robot(path_or_name, options);
}

Robot load_gallery_robot(const std::string& name, const LoadOptions& options) {
  const auto entry = std::ranges::find(gallery(), name, &GalleryEntry::name);
  if (entry == gallery().end()) {
    throw Error("'{}' is neither a file nor a gallery robot. The gallery has: {}.", name,
                join(gallery(), &GalleryEntry::name));
  }
  return load_file(entry->urdf, options, *entry);
}

}  // namespace kinescope
