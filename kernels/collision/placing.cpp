#include "kernels/collision/placing.hpp"

#include "kernels/dynamics/kinematics.hpp"
#include "kernels/dynamics/recording.hpp"
#include "kernels/runtime/error.hpp"
#include "kernels/trajectory/joint_line.hpp"

namespace kinescope::lanes {
namespace {

using namespace dynamics;

Scalar length(const Vec3& v) { return sqrt(dot(v, v)); }

Vector placed_rows(const Model& model, const Vector& q) {
  const std::vector<Transform> poses = body_poses(model, q);
  Vector rows{4};
  for (const Scalar& number : q) rows[0] += abs(number);
  for (size_t i = 1; i < poses.size(); ++i) {
    const auto& [x, y, z] = poses[i].rotation;
    for (const Vec3& row : {x, y, z, poses[i].translation})
      rows.insert(rows.end(), {row.x, row.y, row.z});
    const Body& body = model.bodies[i];
    if (body.parent == 0) rows[0] += length(body.origin.translation);
    // A quaternion of no length gives NaN.
    if (body.joint.has_quaternion()) rows[0] += abs(joint_transform(body.joint, q).rotation.x.x);
  }
  return rows;
}

}  // namespace

void place_bodies(trace::Function& function, const Subject& subject, const Vector& parameters) {
  const Recording it(function, subject, parameters, {});
  const Vector rows = placed_rows(it.model, it.q);
  function.output({"placed", {rows.size()}}, rows);
}

void place_bodies_in_motion(trace::Function& function, const Subject& subject,
                            const Vector& parameters) {
  if (subject.convention != Convention::pinocchio)
    throw Error("{} has only Pinocchio's convention.", function.name());
  const Model model = build_model(subject.tree, parameters);
  const Vector start = function.input(position_port(subject.tree, "start"));
  const Vector goal = function.input(position_port(subject.tree, "goal"));
  const State state = steady_line(subject.tree, start, goal, function.sample());
  Vector rows = placed_rows(model, state.q);

  struct Bounds {
    Scalar turn, travel, chain;
  };
  std::vector<Bounds> bounds(1);
  for (const Body& body : std::span(model.bodies).subspan(1)) {
    const auto extension_at = [&](const Vector& q) {
      return length(joint_transform(body.joint, q).translation);
    };
    const Scalar offset =
        length(body.origin.translation) + max(extension_at(start), extension_at(goal));
    const Spatial velocity = joint_motion(body.joint, state.v);
    const auto [turn, travel, chain] = bounds[body.parent];
    bounds.push_back({turn + length(velocity.angular),
                      travel + turn * offset + length(velocity.linear), chain + offset});
  }
  for (const auto& [turn, travel, chain] : bounds) rows.insert(rows.end(), {turn, travel, chain});
  function.output({"placed", {rows.size()}}, rows);
}

}  // namespace kinescope::lanes
