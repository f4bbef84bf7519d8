#include "kernels/collision/placing.hpp"

#include "kernels/dynamics/kinematics.hpp"
#include "kernels/dynamics/recording.hpp"
#include "kernels/runtime/error.hpp"
#include "kernels/trajectory/joint_line.hpp"

namespace kinescope::lanes {
namespace {

using namespace dynamics;

Scalar length(const Vec3& v) { return sqrt(dot(v, v)); }

/// It is NaN if the configuration is, or has a quaternion of no length.
Scalar size_of_numbers(const Model& model, const Vector& q) {
  Scalar size = 2;
  for (const Scalar& number : q) size += abs(number);
  for (const Body& body : std::span(model.bodies).subspan(1)) {
    if (body.parent == 0) size += length(body.origin.translation);
    if (body.joint.has_quaternion()) size += abs(joint_transform(body.joint, q).rotation.x.x);
  }
  return size;
}

Vector placed_rows(const Model& model, const Vector& q, const Scalar& size) {
  const std::vector<Transform> poses = body_poses(model, q);
  Vector rows{size};
  for (const auto& [rotation, origin] : poses) {
    for (const Vec3& row : {rotation.x, rotation.y, rotation.z, origin})
      rows.insert(rows.end(), {row.x, row.y, row.z});
  }
  return rows;
}

}  // namespace

void place_bodies(trace::Function& function, const Subject& subject, const Vector& parameters) {
  const Recording it(function, subject, parameters, {});
  const Vector rows = placed_rows(it.model, it.q, size_of_numbers(it.model, it.q));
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
  Vector rows = placed_rows(model, state.q,
                            0.5 * (size_of_numbers(model, start) + size_of_numbers(model, goal)));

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
  const std::vector<Spatial> now = body_velocities(model, state.q, state.v);
  for (size_t i = 0; const auto& [turn, travel, chain] : bounds) {
    rows.insert(rows.end(), {turn, travel, chain, length(now[i].angular), length(now[i].linear)});
    ++i;
  }
  function.output({"placed", {rows.size()}}, rows);
}

}  // namespace kinescope::lanes
