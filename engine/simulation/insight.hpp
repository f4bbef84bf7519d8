#pragma once

#include <array>
#include <span>

#include "kernels/dynamics/tool_wrench.hpp"
#include "kernels/dynamics/tree.hpp"

// What explains one robot's motion at one instant. None of it needs a kernel to be compiled.
namespace kinescope {

struct RobotState {
  std::vector<double> q, v, a, tau;

  bool operator==(const RobotState&) const = default;
};

struct Balance {
  double kinetic = 0;
  double potential = 0;
  glm::dvec3 centre{0};  ///< Of mass. Momentum is about it, in world axes.
  glm::dvec3 linear_momentum{0};
  glm::dvec3 angular_momentum{0};

  // These four sum to each coordinate's torque.
  std::vector<double> inertial, coriolis, gravity;
  std::vector<double> external;  ///< What goes into contacts, pulls, stops and the joint's losses.
};

Balance balance_of(const Tree& tree, const RobotState& state);

/// Each n×n, row by row.
struct JointMatrices {
  std::vector<double> mass, coriolis, torque_by_position, torque_by_velocity;
};

JointMatrices joint_matrices(const Tree& tree, const RobotState& state, int tool = 0,
                             const ToolWrench& wrench = {});

/// A ball, mapped by `axes`, whose columns are the principal half-axes.
struct Ellipsoid {
  glm::dvec3 centre{0};
  glm::dmat3 axes{0};
};

/// The solid of even density that has a link's inertia, in its frame.
Ellipsoid inertia_ellipsoid(const Inertial& inertial);

/// At a link's origin: the velocities that unit joint speeds give, and the forces that unit torques
/// give. Each is scaled so that its longest half-axis is one.
struct Manipulability {
  Ellipsoid velocity, force;
};

Manipulability manipulability(const Tree& tree, std::span<const double> q, int link);

}  // namespace kinescope
