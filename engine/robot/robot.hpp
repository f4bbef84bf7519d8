#pragma once

#include <filesystem>
#include <map>
#include <memory>
#include <set>
#include <string>
#include <vector>

#include "engine/robot/limits.hpp"
#include "engine/robot/shape.hpp"
#include "kernels/collision/solid.hpp"

namespace kinescope {

/// An SRDF group: the links of its independent joints, in the order of q.
struct Group {
  std::string name;
  std::vector<int> joints;
};

/// An SRDF state. It may set only some coordinates.
struct NamedPose {
  std::string name;
  std::map<int, double> values;  ///< By index into q.
  /// States of several groups often share a name, such as "home". `values` merges them.
  std::map<std::string, std::map<int, double>> by_group{};
};

/// Values for a xacro file's `$(arg NAME)`, by name.
using XacroArguments = std::map<std::string, std::string>;

/// How a robot was asked for, so that it can be loaded again.
struct RobotSource {
  std::string gallery_name;  ///< Empty for a file.
  bool floating = false;
  std::filesystem::path srdf;  ///< Empty if it was looked for.
  std::vector<std::filesystem::path> package_paths;
  std::string digest;  ///< Of the URDF's and the SRDF's bytes. Workspace files hold it.
  XacroArguments arguments{};
  std::string urdf{};  ///< The bytes that were read: the file's, or what xacro made of it.
};

/// Something wrong with a robot's files that does not keep it from opening.
struct ModelProblem {
  enum class Kind {
    missing_file,     ///< A mesh or a texture. Its folder, as a package path, cures it.
    unreadable_file,  ///< One that was found.
    shape,
    impossible_inertia,
    absent_inertia,
    limits,
    joint,       ///< Its <mimic> or its <dynamics>.
    other_file,  ///< An SRDF, a limits file or a workspace.
  };

  Kind kind = Kind::other_file;
  int link = -1;     ///< For a joint, its child. -1 if it is no one link's.
  std::string text;  ///< Whole sentences. Links with the same problem have the same text.
  std::vector<std::filesystem::path> places_tried{};  ///< For a missing file.
};

/// A <collision> or a <visual> as the URDF gives it, with its mesh not yet read.
struct Outline {
  int link = 0;
  bool is_visual = false;
  Solid solid{};
  std::string mesh_file{};
  glm::dvec3 mesh_scale{1};
  std::string problem{};  ///< In place of a shape, why it cannot be represented.
};

/// Where a tool that the URDF lacks is: on a link, and in that link's frame.
struct ToolOffset {
  int link = 0;
  glm::dvec3 position{0};
  glm::dvec3 rpy{0};

  bool operator==(const ToolOffset&) const = default;
};

class RobotShapes;

/// All that a robot's files say. It does not change once loaded.
struct Robot {
  std::string name;
  std::filesystem::path path;                 ///< Absolute.
  std::shared_ptr<const RobotSource> source;  ///< Copies share it, and no other robot does.
  Tree tree;
  std::vector<Limits> limits;       ///< One for each velocity coordinate.
  std::vector<Limits> urdf_limits;  ///< The same, before a limits file.
  std::filesystem::path limits_file;
  std::vector<Shape> visuals;
  std::vector<Outline> outlines;
  /// Links that may touch, the lower first: the SRDF's, and Drake's filter groups.
  std::set<std::pair<int, int>> allowed_pairs;
  /// What collision checks make of those two, when it is first asked for.
  std::shared_ptr<RobotShapes> shapes;
  std::vector<Group> groups;
  std::vector<NamedPose> poses;
  /// Where the robot opens: its SRDF state, or the legal configuration nearest zero.
  std::vector<double> home;
  std::vector<int> end_effectors;  ///< The SRDF's, as links.
  int tool = 0;                    ///< See `likely_tool`.
  /// If there is one, the tree's last link is there, and is not the URDF's. See `with_tool_point`.
  std::optional<ToolOffset> tool_offset{};
  /// False if no moving link has mass. Torques are then unknown, not zero.
  bool has_inertia = false;
  std::vector<ModelProblem> problems;
  /// All that it was read from, absolute: URDF, xacro's includes, SRDF, meshes and textures, but
  /// not `limits_file`. Meshes and their problems are known only if visuals were loaded.
  std::set<std::filesystem::path> files;

  /// The problems as text, with those that several links share said once.
  std::vector<std::string> warnings() const;

  // Each throws Error if the robot lacks them.
  void require_joints() const;
  void require_masses(std::string_view for_what) const;
};

}  // namespace kinescope
