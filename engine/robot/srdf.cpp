#include "engine/robot/srdf.hpp"

#include <algorithm>
#include <cmath>
#include <set>

#include "engine/io/files.hpp"
#include "engine/io/xml.hpp"
#include "kernels/runtime/error.hpp"

namespace kinescope {
namespace {

namespace fs = std::filesystem;
using pugi::xml_node;

/// Adds the links whose joints a group moves. `seen` stops groups that contain each other.
void collect(xml_node group, const Tree& tree, std::set<xml_node>& seen, std::set<int>& links) {
  if (!seen.insert(group).second) return;
  for (const xml_node member : group) {
    const std::string_view kind = member.name();
    if (kind == "group") {
      collect(group.parent().find_child_by_attribute("group", "name", name_of(member)), tree, seen,
              links);
    } else if (kind == "joint" || kind == "link") {
      const auto link =
          kind == "joint" ? tree.find_joint(name_of(member)) : tree.find_link(name_of(member));
      if (link) links.insert(*link);
    } else if (kind == "chain") {
      const auto base = tree.find_link(member.attribute("base_link").value());
      const auto tip = tree.find_link(member.attribute("tip_link").value());
      if (!base || !tip) continue;
      // A parent has the lower index, so this climbs to the ends' common ancestor.
      for (int a = *base, b = *tip; a != b;) {
        int& lower = a > b ? a : b;
        links.insert(std::exchange(lower, tree.links[lower].parent));
      }
    }
  }
}

Group read_group(xml_node element, const Tree& tree) {
  std::set<xml_node> seen;
  std::set<int> links;
  collect(element, tree, seen, links);
  std::set<int> independent;
  for (const int link : links) {
    if (tree.links[link].joint.independent()) independent.insert(link);
  }
  return {name_of(element), {independent.begin(), independent.end()}};
}

NamedPose read_state(const XmlFile& file, xml_node element, const Tree& tree) {
  NamedPose pose{name_of(element)};
  for (const xml_node entry : element.children("joint")) {
    const std::vector<double> values = file.numbers(entry, "value");
    std::optional<int> link = tree.find_joint(name_of(entry));
    const std::vector<int> joints = tree.independent_joints();
    // Seven numbers for a joint that the URDF lacks are the pose of the base.
    if (!link && values.size() == 7 && !joints.empty() &&
        tree.links[joints[0]].joint.type == JointType::floating) {
      link = joints[0];
    }
    if (!link || !tree.links[*link].joint.independent()) continue;

    const Joint& joint = tree.links[*link].joint;
    // Pinocchio writes a continuous joint as its cosine and sine.
    if (joint.type == JointType::continuous && values.size() == 2) {
      pose.values[joint.q_index] = std::atan2(values[1], values[0]);
      continue;
    }
    if (std::ssize(values) != joint.position_count() ||
        std::ranges::any_of(values, [](double value) { return std::isinf(value); })) {
      throw Error("{}: joint '{}' takes {} finite {}.", file.where(entry), joint.name,
                  joint.position_count(), joint.position_count() == 1 ? "number" : "numbers");
    }
    for (int k = 0; k < joint.position_count(); ++k) pose.values[joint.q_index + k] = values[k];
  }
  return pose;
}

/// In MoveIt's order: defaults, then the pairs that are enabled again, then those disabled.
std::set<std::pair<int, int>> read_allowed_pairs(xml_node robot, const Tree& tree) {
  std::set<std::pair<int, int>> pairs;
  for (const xml_node element : robot.children("disable_default_collisions")) {
    const auto link = tree.find_link(element.attribute("link").value());
    for (int other = 0; link && other < std::ssize(tree.links); ++other) {
      if (other != *link) pairs.insert(std::minmax(*link, other));
    }
  }
  for (const bool is_allowed : {false, true}) {
    for (const xml_node element :
         robot.children(is_allowed ? "disable_collisions" : "enable_collisions")) {
      const auto a = tree.find_link(element.attribute("link1").value());
      const auto b = tree.find_link(element.attribute("link2").value());
      if (!a || !b || a == b) continue;
      if (is_allowed) {
        pairs.insert(std::minmax(*a, *b));
      } else {
        pairs.erase(std::minmax(*a, *b));
      }
    }
  }
  return pairs;
}

std::vector<std::string> unknown_names(xml_node robot, const Tree& tree) {
  std::set<std::string> unknown;
  for (const auto& found :
       robot.select_nodes("group/link/@name | group/chain/@base_link | group/chain/@tip_link")) {
    if (!tree.find_link(found.attribute().value())) unknown.insert(found.attribute().value());
  }
  for (const auto& found : robot.select_nodes("group/joint/@name | group_state/joint/@name")) {
    if (!tree.find_joint(found.attribute().value())) unknown.insert(found.attribute().value());
  }
  unknown.erase("root_joint");
  for (const xml_node joint : robot.children("virtual_joint")) unknown.erase(name_of(joint));
  return {unknown.begin(), unknown.end()};
}

}  // namespace

bool is_srdf(const fs::path& path) {
  return extension_of(extension_of(path) == ".xacro" ? path.stem() : path) == ".srdf";
}

fs::path find_srdf(const fs::path& urdf, bool may_be_xacro) {
  const std::string stem = urdf.stem();
  const fs::path package = urdf.parent_path().parent_path();
  fs::path best;
  std::pair<size_t, bool> best_rank;
  for (const fs::path& folder : {urdf.parent_path(), package / "srdf", package / "config"}) {
    std::error_code error;
    for (fs::directory_iterator file(folder, error); file != end(file); file.increment(error)) {
      const bool is_plain = extension_of(*file) == ".srdf";
      if (!is_srdf(*file) || !(is_plain || may_be_xacro)) continue;
      const std::string candidate = is_plain ? file->path().stem() : file->path().stem().stem();
      const bool fits = stem == candidate || stem.starts_with(candidate + "_") ||
                        stem.starts_with(candidate + ".");
      if (const std::pair rank(candidate.size(), is_plain); fits && rank > best_rank) {
        best = *file;
        best_rank = rank;
      }
    }
  }
  return best;
}

Semantics read_srdf(const XmlFile& file, const Tree& tree) {
  Semantics semantics;
  for (const xml_node element : file.root().children("group")) {
    Group group = read_group(element, tree);
    if (!group.joints.empty()) semantics.groups.push_back(std::move(group));
  }
  for (const xml_node element : file.root().children("group_state")) {
    NamedPose pose = read_state(file, element, tree);
    if (pose.values.empty()) continue;
    auto same = std::ranges::find(semantics.poses, pose.name, &NamedPose::name);
    if (same == semantics.poses.end()) same = semantics.poses.insert(same, {pose.name});
    same->by_group.emplace(element.attribute("group").value(), pose.values);
    same->values.merge(pose.values);
  }
  for (const xml_node element : file.root().children("end_effector")) {
    if (const auto link = tree.find_link(element.attribute("parent_link").value())) {
      semantics.end_effectors.push_back(*link);
    }
  }
  semantics.allowed_pairs = read_allowed_pairs(file.root(), tree);
  semantics.unknown_names = unknown_names(file.root(), tree);
  return semantics;
}

}  // namespace kinescope
