#pragma once

#include <vector>

#include "kernels/dynamics/inertia.hpp"
#include "kernels/dynamics/tree.hpp"

namespace kinescope::dynamics {

/// A moving link, together with the links that are fixed to it. Its frame is the link's, turned so
/// that the joint's axis is z.
struct Body {
  int parent = 0;
  std::vector<int> children{};
  Joint joint{};
  Transform origin{};  ///< In the parent body, with the joint at zero.
  Inertia inertia{};
  Scalar rotor_inertia{};
};

struct LinkFrame {
  int body = 0;
  Transform placement{};
};

/// A tree in the form that the algorithms walk.
struct Model {
  std::vector<Body> bodies;      ///< The world first, and a parent before its children.
  std::vector<LinkFrame> links;  ///< As in the tree.
  Vec3 gravity;
  int position_count = 0;
  int velocity_count = 0;
};

/// The numbers of a tree that can change with no recompile: gravity, the root's mounting, and each
/// link's inertia and rotor.
std::vector<double> live_parameters(const Tree& tree);

/// `parameters` stand for live_parameters(tree), as constants or as uniforms.
Model build_model(const Tree& tree, const Vector& parameters);

/// A rotation whose z is the axis of a joint that has one. Its x and y are a planar joint's.
glm::dmat3 joint_frame(const Joint& joint);

}  // namespace kinescope::dynamics
