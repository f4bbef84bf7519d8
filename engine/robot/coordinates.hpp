#pragma once

#include <span>
#include <string>
#include <vector>

#include "engine/robot/robot.hpp"

// Naming and setting the numbers of q and v.

namespace kinescope {

/// One number of q, or of v.
struct Coordinate {
  int index = 0;
  std::string name;        ///< The joint's, with a suffix such as ".x" if it has several.
  bool is_length = false;  ///< In metres. Otherwise an angle, or part of a quaternion.
};

/// `joints` are links with independent joints.
std::vector<Coordinate> position_coordinates(const Tree& tree, std::span<const int> joints);
std::vector<Coordinate> velocity_coordinates(const Tree& tree, std::span<const int> joints);
std::vector<std::string> joint_names(const Tree& tree, std::span<const int> joints);

/// Changes the coordinates that `text` gives: an SRDF state, NAME=VALUE pairs, or numbers for the
/// first few of a group's joints or for the whole robot. Throws Error.
std::vector<double> parse_configuration(const Robot& robot, std::optional<int> group,
                                        std::string_view text, std::vector<double> q);

/// The links whose joints a group moves. No group is every independent joint.
std::vector<int> joints_of(const Robot& robot, std::optional<int> group);

/// An SRDF state as that group has it, if it does.
NamedPose state_for(const Robot& robot, std::optional<int> group, NamedPose pose);

/// With the pose's coordinates changed, and quaternions of unit length.
std::vector<double> posed(const Tree& tree, std::vector<double> q, const NamedPose& pose);

/// With every hinge and slider inside its limits.
std::vector<double> clamped(const Tree& tree, std::span<const Limits> limits,
                            std::vector<double> q);

/// Throws Error with the known names.
int find_link(const Robot& robot, std::string_view name);
int find_group(const Robot& robot, std::string_view name);

}  // namespace kinescope
