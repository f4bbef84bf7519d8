#pragma once

#include <vector>

#include "kernels/dynamics/inertia.hpp"
#include "kernels/dynamics/joint.hpp"
#include "kernels/trace/team.hpp"

namespace kinescope::dynamics {

using trace::Lane;

/// A moving link, together with the links that are fixed to it. Its frame is the link's, turned so
/// that the joint's axis is z.
struct Body {
  int parent = 0;
  std::vector<int> children{};
  int link = -1;  ///< The one that its joint moves. The first half of a split joint has none.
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
  std::vector<Axis> axes;        ///< Of each body in turn, followers included.
  Vec3 gravity;
  int position_count = 0;
  int velocity_count = 0;
  trace::Team* team = nullptr;  ///< For work that is spread over bodies or axes.

  /// Whether `body` is `carrier`, or lies beyond it.
  bool carries(int carrier, int body) const {
    while (body > carrier) body = bodies[body].parent;
    return body == carrier;
  }
  /// A unit vector for the lane's axis. A follower's is zero, as it has no coordinate of its own.
  Vector unit(const Lane& lane) const;
};

/// The numbers of a tree that can change with no recompile: gravity, the root's mounting, each
/// link's inertia and rotor, and adjustable links' origins.
std::vector<double> live_parameters(const Tree& tree);

/// `parameters` stand for live_parameters(tree), as constants or as uniforms.
Model build_model(const Tree& tree, const Vector& parameters,
                  Convention convention = Convention::pinocchio);

/// Of constants, so that an algorithm on constant states records nothing and gives plain numbers.
Model constant_model(const Tree& tree, Convention convention = Convention::pinocchio);

/// The bodies' inertias, changed in ways that change no torque. Mass on a hinge's axis does not
/// move with the hinge, so the parent can carry it. That leaves three of the ten numbers zero.
std::vector<Inertia> regrouped_inertias(const Model& model);

/// A rotation whose z is the axis of a joint that has one. Its x and y are a planar joint's.
glm::dmat3 joint_frame(const Joint& joint);

}  // namespace kinescope::dynamics
