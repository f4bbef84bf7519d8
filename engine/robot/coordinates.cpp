#include "engine/robot/coordinates.hpp"

#include <algorithm>
#include <cmath>
#include <numeric>

#include "engine/io/angle_text.hpp"
#include "kernels/runtime/error.hpp"

namespace kinescope {
namespace {

std::vector<Coordinate> coordinates(const Tree& tree, std::span<const int> joints, bool positions) {
  std::vector<Coordinate> all;
  for (const int link : joints) {
    const Joint& joint = tree.links[link].joint;
    int index = positions ? joint.q_index : joint.v_index;
    if (joint.velocity_count() == 1) {
      all.push_back({index, joint.name, !joint.is_hinge()});
      continue;
    }
    const std::string straight = joint.type == JointType::planar     ? "x y"
                                 : joint.type == JointType::floating ? "x y z"
                                                                     : "";
    const std::string suffixes = straight + (!joint.has_quaternion() ? " rz"
                                             : positions             ? " qx qy qz qw"
                                                                     : " rx ry rz");
    for (const std::string_view suffix : split(suffixes)) {
      all.push_back({index++, formatted("{}.{}", joint.name, suffix), suffix.size() == 1});
    }
  }
  return all;
}

double finite_number(const Robot& robot, std::string_view word) {
  const std::optional<double> value =
      parse_degrees(word) ? parse_degrees(word) : parse_number(word);
  if (value && std::abs(*value) <= 1e6) return *value;
  if (value) throw Error("{} is too large for a joint's position.", word);
  throw Error("'{}' is neither a number nor a named pose. {}", trim(word),
              robot.poses.empty()
                  ? "The robot has no SRDF states."
                  : formatted("The poses are: {}.", join(robot.poses, &NamedPose::name)));
}

double position_of(const Robot& robot, const Coordinate& coordinate, std::string_view word) {
  if (coordinate.is_length && parse_degrees(word))
    throw Error("{} is a length, so it cannot be {}.", coordinate.name, trim(word));
  return finite_number(robot, word);
}

NamedPose unambiguous(NamedPose pose) {
  for (const auto& [group, values] : pose.by_group) {
    if (std::ranges::includes(pose.values, values)) continue;
    throw Error("'{}' differs between the groups {}. Choose one with --group.", pose.name,
                join(pose.by_group, [](const auto& entry) { return entry.first; }));
  }
  return pose;
}

NamedPose parse_pairs(const Robot& robot, std::string_view text) {
  const auto all = position_coordinates(robot.tree, robot.tree.independent_joints());
  NamedPose pose;
  for (const std::string_view pair : split(text, ",")) {
    const auto [name, word] = name_and_value(pair);
    const auto found = std::ranges::find(all, name, &Coordinate::name);
    if (word.empty() || found == all.end()) {
      throw Error("'{}' is not NAME=VALUE with one of: {}.", pair, join(all, &Coordinate::name));
    }
    if (!pose.values.emplace(found->index, position_of(robot, *found, word)).second)
      throw Error("{} is given twice.", name);
  }
  return pose;
}

std::vector<std::string_view> listed_numbers(const Robot& robot, std::string_view text) {
  if (text.size() >= 2 && text.starts_with('[') && text.ends_with(']'))
    text = text.substr(1, text.size() - 2);
  const bool has_commas = text.find(',') < text.size();
  auto words = has_commas ? split(text, ",") : split(text);
  if (words.empty() || (has_commas && (text.starts_with(',') || text.find(",,") < text.size()))) {
    throw Error("'{}' leaves a number out. To set only some joints, write NAME=VALUE,NAME=VALUE.",
                text);
  }
  for (const std::string_view word : words) finite_number(robot, word);
  return words;
}

NamedPose parse_numbers(const Robot& robot, std::span<const int> joints, std::string_view text) {
  const Tree& tree = robot.tree;
  const std::vector<std::string_view> values = listed_numbers(robot, text);
  auto targets = position_coordinates(tree, joints);
  const bool has_base = !joints.empty() && tree.links[joints[0]].joint.type == JointType::floating;
  if (std::ssize(values) == tree.position_count) {
    targets = position_coordinates(tree, tree.independent_joints());
  } else if (has_base && values.size() + 7 == targets.size()) {
    targets = position_coordinates(tree, joints.subspan(1));
  } else if (has_base && values.size() != 7 && values.size() < targets.size()) {
    throw Error(
        "{} numbers could be for the floating base or for the joints. Give 7 for the base, {} for "
        "the joints, "
        "both, or NAME=VALUE pairs.",
        values.size(), targets.size() - 7);
  }
  const auto is_next = [&](const char* part) {
    return targets[values.size()].name.ends_with(part);
  };
  if (values.size() < targets.size() && (is_next(".qy") || is_next(".qz") || is_next(".qw"))) {
    throw Error("The numbers stop inside a quaternion, before {}.", targets[values.size()].name);
  }
  if (values.size() > targets.size()) {
    throw Error("{} numbers were given, and there are {} to set: {}.", values.size(),
                targets.size(), join(targets, &Coordinate::name));
  }
  NamedPose pose;
  for (size_t k = 0; k < values.size(); ++k)
    pose.values[targets[k].index] = position_of(robot, targets[k], values[k]);
  return pose;
}

}  // namespace

std::vector<Coordinate> position_coordinates(const Tree& tree, std::span<const int> joints) {
  return coordinates(tree, joints, true);
}

std::vector<Coordinate> velocity_coordinates(const Tree& tree, std::span<const int> joints) {
  return coordinates(tree, joints, false);
}

std::vector<std::string> joint_names(const Tree& tree, std::span<const int> joints) {
  std::vector<std::string> names;
  for (const int link : joints) names.push_back(tree.links[link].joint.name);
  return names;
}

std::vector<int> joints_of(const Robot& robot, std::optional<int> group) {
  return group ? robot.groups[*group].joints : robot.tree.independent_joints();
}

NamedPose state_for(const Robot& robot, std::optional<int> group, NamedPose pose) {
  if (group && pose.by_group.contains(robot.groups[*group].name)) {
    pose.values = pose.by_group[robot.groups[*group].name];
    pose.by_group.clear();
  }
  return pose;
}

std::vector<double> parse_configuration(const Robot& robot, std::optional<int> group,
                                        std::string_view text, std::vector<double> q) {
  text = trim(text);
  const auto named = std::ranges::find(robot.poses, text, &NamedPose::name);
  return posed(robot.tree, std::move(q),
               named != robot.poses.end() ? unambiguous(state_for(robot, group, *named))
               : text.find('=') < text.size()
                   ? parse_pairs(robot, text)
                   : parse_numbers(robot, joints_of(robot, group), text));
}

std::vector<double> posed(const Tree& tree, std::vector<double> q, const NamedPose& pose) {
  for (const auto& [index, value] : pose.values) q[index] = value;
  for (const Link& link : tree.links) {
    if (!link.joint.has_quaternion()) continue;
    const auto quaternion = std::span(q).subspan(link.joint.quaternion_index(), 4);
    const double length = std::sqrt(
        std::inner_product(quaternion.begin(), quaternion.end(), quaternion.begin(), 0.0));
    if (length < 1e-9) {
      throw Error("The quaternion of '{}' is zero. No rotation is 0,0,0,1.", link.joint.name);
    }
    if (std::abs(length - 1) < 1e-15) continue;
    for (double& part : quaternion) part /= length;
  }
  return q;
}

std::vector<double> clamped(const Tree& tree, std::span<const Limits> limits,
                            std::vector<double> q) {
  for (const Link& link : tree.links) {
    if (link.joint.velocity_count() != 1) continue;
    const Limits& own = limits[link.joint.v_index];
    q[link.joint.q_index] = std::clamp(q[link.joint.q_index], own.lower, own.upper);
  }
  return q;
}

int find_link(const Robot& robot, std::string_view name) {
  if (const std::optional<int> link = robot.tree.find_link(name)) return *link;
  throw Error("{} has no link '{}'. Its links are: {}.", robot.name, name,
              join(robot.tree.links, &Link::name));
}

int find_group(const Robot& robot, std::string_view name) {
  const auto found = std::ranges::find(robot.groups, name, &Group::name);
  if (found != robot.groups.end()) return found - robot.groups.begin();
  throw Error("{} has no group '{}'. {}", robot.name, name,
              robot.groups.empty()
                  ? "Groups come from an SRDF: give one with --srdf."
                  : formatted("Its groups are: {}.", join(robot.groups, &Group::name)));
}

}  // namespace kinescope
