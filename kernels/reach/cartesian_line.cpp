#include "kernels/reach/cartesian_line.hpp"

#include "kernels/reach/chain.hpp"
#include "kernels/trajectory/joint_line.hpp"

namespace kinescope::dynamics {
namespace {

/// As xyzw, of any length. Each candidate is the quaternion times one of its own numbers, and the
/// one that is chosen is never small.
Vector quaternion_of(const Mat3& rotation) {
  const auto& [x, y, z] = rotation;
  const Vec3 skew{z.y - y.z, x.z - z.x, y.x - x.y};
  const Vector by_x{1 + x.x - y.y - z.z, x.y + y.x, x.z + z.x, skew.x};
  const Vector by_y{x.y + y.x, 1 - x.x + y.y - z.z, y.z + z.y, skew.y};
  const Vector by_z{x.z + z.x, y.z + z.y, 1 - x.x - y.y + z.z, skew.z};
  const Vector by_w{skew.x, skew.y, skew.z, 1 + x.x + y.y + z.z};
  return if_negative(z.z, if_negative(y.y - x.x, by_x, by_y), if_negative(x.x + y.y, by_z, by_w));
}

/// A frame's line is a line in the joints of this: three sliders and a ball.
Tree gantry() {
  const Link slider{.joint = {.type = JointType::prismatic}};
  Tree tree{.links = {slider, slider, slider, {.joint = {.type = JointType::spherical}}}};
  tree.number_coordinates();
  return tree;
}

Vec3 if_negative(const Scalar& test, const Vec3& then, const Vec3& otherwise) {
  return {if_negative(test, then.x, otherwise.x), if_negative(test, then.y, otherwise.y),
          if_negative(test, then.z, otherwise.z)};
}

}  // namespace

FrameState cartesian_line(TimeScaling scaling, const Transform& start, const Transform& goal,
                          const Scalar& duration, const Scalar& sample,
                          const Scalar& sample_count) {
  const Vec3& from = start.translation;
  const Vec3& to = goal.translation;
  // The ball turns from the start about a fixed axis, so its rates are the same in world axes.
  const Vector turn = quaternion_of(goal.rotation * start.rotation.transposed());
  const auto [q, v, a] =
      joint_line(gantry(), scaling, {from.x, from.y, from.z, 0, 0, 0, 1},
                 joined({{to.x, to.y, to.z}, turn}), duration, sample, sample_count);

  const auto [x, y, z] = Quaternion::from(q, 3).rotation() * start.rotation;
  const Scalar is_last = (sample_count - 2) - sample;
  return {{{if_negative(is_last, goal.rotation.x, x), if_negative(is_last, goal.rotation.y, y),
            if_negative(is_last, goal.rotation.z, z)},
           Vec3::from(q, 0)},
          {Vec3::from(v, 0), Vec3::from(v, 3)},
          {Vec3::from(a, 0), Vec3::from(a, 3)}};
}

}  // namespace kinescope::dynamics
