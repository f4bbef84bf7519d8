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

/// Reads a robot's XML files, through xacro where they need it.
class Sources {
 public:
  explicit Sources(const LoadOptions& options) : options_(options) {}

  /// `text` is the file's bytes, and becomes what xacro makes of them.
  std::unique_ptr<XmlFile> parse(const fs::path& path, std::string& text, bool may_be_xacro) {
    add_file(path);
    auto file = std::make_unique<XmlFile>(path, text, "robot");
    if (!may_be_xacro || !is_xacro(*file)) return file;
    Expansion expansion = expand_xacro(path, options_);
    has_xacro_ = true;
    for (const fs::path& included : expansion.files) add_file(included);
    arguments_.merge(expansion.arguments);
    text = std::move(expansion.urdf);
    return std::make_unique<XmlFile>(path, text, "robot", false);
  }

  bool has_xacro() const { return has_xacro_; }

  /// Its files, and the arguments that none of them has.
  void note_in(Robot& robot, const fs::path& path) {
    robot.files.merge(files_);
    for (const auto& [name, value] : options_.arguments) {
      if (arguments_.contains(name)) continue;
      robot.problems.push_back(
          {.text = formatted("{}: it has no argument '{}'. It has {}.", path.string(), name,
                             arguments_.empty() ? "none" : join(arguments_))});
    }
  }

 private:
  void add_file(const fs::path& path) { files_.insert(fs::absolute(path).lexically_normal()); }

  const LoadOptions& options_;
  bool has_xacro_ = false;
  std::set<fs::path> files_;
  std::set<std::string> arguments_;
};

/// An SRDF that the user did not ask for must not keep the robot from opening, nor run xacro for a
/// robot that has none. Its text is added to `text`.
Semantics semantics_of(Robot& robot, Sources& sources, const fs::path& given, const fs::path& usual,
                       std::string& text) {
  const auto read = [&](const fs::path& path) {
    std::string srdf = read_file(path, most_xml_bytes, "an SRDF");
    Semantics semantics =
        read_srdf(*sources.parse(path, srdf, path == given || sources.has_xacro()), robot.tree);
    text += srdf;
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
    const fs::path found = usual.empty() ? find_srdf(robot.path, sources.has_xacro()) : usual;
    if (!found.empty()) return read(found);
  } catch (const Error& error) {
    robot.problems.push_back({.text = formatted("The SRDF is not used. {}", error.what())});
  }
  return {};
}

Robot read_description(XmlFile& file, const LoadOptions& options, bool is_expanded) {
  if (is_expanded && !file.root().child("link"))
    throw Error("{}: it makes no links. Open the file that includes it.", file.path().string());
  const std::vector<ModelProblem> strays = stray_macros(file);
  Robot robot = read_urdf(file, options);
  robot.problems.insert(robot.problems.end(), strays.begin(), strays.end());
  return robot;
}

Robot load_file(const fs::path& path, const LoadOptions& options, const GalleryEntry& entry = {}) {
  if (is_srdf(path)) {
    throw Error("{}: an SRDF only adds to a robot. Open its URDF, with --srdf if need be.",
                path.string());
  }
  const profiler::Range range(profiler::Domain::work, "load a robot");
  LoadOptions merged = options;
  merged.floating |= entry.floating;
  std::string urdf = read_file(path, most_xml_bytes, "a robot's file");
  Sources sources(options);
  const std::unique_ptr<XmlFile> file = sources.parse(path, urdf, true);
  Robot robot = read_description(*file, merged, sources.has_xacro());
  std::string text = urdf;
  check_inertias(robot);
  robot.urdf_limits = robot.limits;
  if (!options.limits.empty()) apply_limits_file(options.limits, robot);
  Semantics semantics = semantics_of(robot, sources, options.srdf, entry.srdf, text);
  sources.note_in(robot, path);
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
