#pragma once

#include <glm/mat3x3.hpp>
#include <glm/vec3.hpp>

#include <optional>
#include <string>
#include <string_view>
#include <vector>

namespace kinescope {

/// Where a frame sits in another: x_outer = rotation * x_inner + translation.
struct Placement {
  glm::dmat3 rotation{1};
  glm::dvec3 translation{0};

  bool operator==(const Placement&) const = default;
};

Placement operator*(const Placement& outer, const Placement& inner);
Placement inverse(const Placement& placement);
inline glm::dvec3 operator*(const Placement& placement, const glm::dvec3& point) {
  return placement.rotation * point + placement.translation;
}

/// A rotation by URDF's fixed-axis roll, pitch and yaw.
glm::dmat3 rotation_from_rpy(const glm::dvec3& roll_pitch_yaw);

/// Mass properties in a link's frame.
struct Inertial {
  double mass = 0;
  glm::dvec3 centre{0};
  glm::dmat3 inertia{0};  ///< About the centre of mass, in the link's axes.

  bool operator==(const Inertial&) const = default;
};

/// Velocities of joints with several coordinates are in the child's frame, linear before angular.
enum class JointType {
  fixed,
  revolute,    ///< q: angle about the axis.
  continuous,  ///< A revolute joint with no stops.
  prismatic,   ///< q: distance along the axis.
  planar,      ///< q: x, y in the plane normal to the axis, then the angle about it.
  spherical,   ///< q: quaternion xyzw.
  floating,    ///< q: position, then quaternion xyzw.
  cartesian,   ///< q: position. Only a Model has these: see Convention.
};

/// How a floating joint's coordinates are written.
enum class Convention {
  pinocchio,
  /// Quaternions are wxyz, and linear velocity is in the parent's axes. That makes a floating joint
  /// a cartesian one followed by a spherical one, from which all its derivatives follow.
  mujoco,
};

std::string_view to_string(JointType type);

/// A follower's value is multiplier * leader + offset.
struct Mimic {
  int leader = 0;  ///< The link whose joint is followed. That joint is itself independent.
  double multiplier = 1;
  double offset = 0;
};

struct Joint {
  std::string name{};
  JointType type = JointType::fixed;
  glm::dvec3 axis{1, 0, 0};  ///< Unit length, in the child's frame.
  std::optional<Mimic> mimic{};
  double rotor_inertia = 0;  ///< As felt at the joint, gearing included.
  double damping = 0;        ///< These two act only in simulation.
  double friction = 0;
  int q_index = 0;  ///< First position coordinate; the leader's for a follower.
  int v_index = 0;  ///< First velocity coordinate; the leader's for a follower.

  int position_count() const;
  int velocity_count() const;
  /// Whether the joint has coordinates of its own: it is neither fixed nor a follower.
  bool independent() const { return type != JointType::fixed && !mimic; }
  bool is_hinge() const { return type == JointType::revolute || type == JointType::continuous; }
  /// Whether its last four position coordinates are a quaternion.
  bool has_quaternion() const { return position_count() > velocity_count(); }
  /// Where in q that quaternion begins.
  int quaternion_index() const { return q_index + position_count() - 4; }
  /// The joint's rate for a unit rate of its coordinate.
  double multiplier() const { return mimic ? mimic->multiplier : 1; }
};

struct Link {
  std::string name{};
  int parent = -1;     ///< -1 for the root, whose joint holds it to the world.
  Placement origin{};  ///< In the parent's frame, with the joint at zero.
  Joint joint{};       ///< Joins this link to its parent.
  Inertial inertial{};
  bool is_adjustable = false;  ///< Whether its origin is a live parameter. For fixed leaves only.
};

/// A robot as the kernels see it.
struct Tree {
  std::vector<Link> links;  ///< Depth-first from the root, so a parent precedes its children.
  int position_count = 0;   ///< Length of q.
  int velocity_count = 0;   ///< Length of v, a and tau: the degrees of freedom.
  glm::dvec3 gravity{0, 0, -9.81};

  /// Sets the counts and each joint's indices. Call it once `links` is complete.
  void number_coordinates();

  std::optional<int> find_link(std::string_view name) const;
  /// The link that the named joint moves.
  std::optional<int> find_joint(std::string_view name) const;
  /// Links whose joints are independent, in the order of q.
  std::vector<int> independent_joints() const;
  std::vector<int> children(int link) const;
  bool floats() const;
  /// All zeros, and identity quaternions.
  std::vector<double> neutral_configuration() const;
};

}  // namespace kinescope
