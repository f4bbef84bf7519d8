#include "kernels/dynamics/joint.hpp"

namespace kinescope::dynamics {
namespace {

/// The numbers of a spatial vector that a joint's velocity coordinates stand for.
template <class MaybeConstSpatial>
auto free_axes(const Joint& joint, MaybeConstSpatial& spatial) {
  auto& [linear, angular] = spatial;
  using Axes = std::vector<decltype(&linear.x)>;
  switch (joint.type) {
    case JointType::revolute:
    case JointType::continuous:
      return Axes{&angular.z};
    case JointType::prismatic:
      return Axes{&linear.z};
    case JointType::planar:
      return Axes{&linear.x, &linear.y, &angular.z};
    case JointType::spherical:
      return Axes{&angular.x, &angular.y, &angular.z};
    case JointType::floating:
      return Axes{&linear.x, &linear.y, &linear.z, &angular.x, &angular.y, &angular.z};
    case JointType::cartesian:
      return Axes{&linear.x, &linear.y, &linear.z};
    default:
      return Axes{};
  }
}

}  // namespace

Transform joint_transform(const Joint& joint, const Vector& q) {
  const int first = joint.q_index;
  const Mimic mimic = joint.mimic.value_or(Mimic{});
  switch (joint.type) {
    case JointType::revolute:
    case JointType::continuous:
      return {rotation_about_z(mimic.multiplier * q[first] + mimic.offset)};
    case JointType::prismatic:
      return {.translation = {0, 0, mimic.multiplier * q[first] + mimic.offset}};
    case JointType::planar:
      return {rotation_about_z(q[first + 2]), {q[first], q[first + 1], 0}};
    case JointType::spherical:
      return {Quaternion::from(q, first).rotation()};
    case JointType::floating:
      return {Quaternion::from(q, first + 3).rotation(), Vec3::from(q, first)};
    case JointType::cartesian:
      return {.translation = Vec3::from(q, first)};
    default:
      return {};
  }
}

Spatial joint_motion(const Joint& joint, const Vector& v) {
  Spatial motion;
  int k = joint.v_index;
  for (Scalar* axis : free_axes(joint, motion)) *axis = joint.multiplier() * v[k++];
  return motion;
}

std::vector<Axis> axes_of(const Joint& joint) {
  std::vector<Axis> axes(joint.velocity_count());
  for (int k = 0; k < joint.velocity_count(); ++k) {
    axes[k].coordinate = joint.v_index + k;
    *free_axes(joint, axes[k].motion)[k] = joint.multiplier();
  }
  return axes;
}

void add_joint_force(const Joint& joint, const Spatial& force, Vector& tau) {
  int k = joint.v_index;
  for (const Scalar* axis : free_axes(joint, force)) tau[k++] += joint.multiplier() * *axis;
}

void set_joint_motion(const Joint& joint, const Spatial& motion, Vector& v) {
  int k = joint.v_index;
  for (const Scalar* axis : free_axes(joint, motion)) v[k++] = *axis;
}

}  // namespace kinescope::dynamics
