#include "kernels/reach/chain.hpp"

#include <glm/geometric.hpp>

#include <algorithm>
#include <cmath>
#include <set>

#include "kernels/dynamics/displacement.hpp"
#include "kernels/dynamics/jacobian.hpp"

namespace kinescope::dynamics {
namespace {

bool may_move(const Subject& subject, int link) {
  const Joint& joint = subject.tree.links[link].joint;
  const Reaching& reaching = subject.reaching;
  if (!joint.independent() || joint.type == JointType::floating) return false;
  if (reaching.joints && std::ranges::count(*reaching.joints, link) == 0) return false;
  return reaching.stops.empty() ||
         reaching.stops[joint.v_index].lower < reaching.stops[joint.v_index].upper;
}

bool is_followed(const Tree& tree, int leader) {
  return std::ranges::any_of(tree.links, [&](const Link& link) {
    return link.joint.mimic && link.joint.mimic->leader == leader;
  });
}

}  // namespace

Chain::Chain(const Subject& subject)
    : frame(subject.frame), directions(subject.reaching.position_only ? 3 : 6) {
  const Tree& tree = subject.tree;
  std::set<int> leaders;
  double walked = 0;
  for (int link = frame; link >= 0; link = tree.links[link].parent) {
    const std::optional<Mimic>& mimic = tree.links[link].joint.mimic;
    if (const int leader = mimic ? mimic->leader : link; may_move(subject, leader)) {
      leaders.insert(leader);
      length = walked;
    }
    walked += glm::length(tree.links[link].origin.translation);
  }

  for (const int link : leaders) {
    const Joint& joint = tree.links[link].joint;
    for (int k = 0; k < joint.position_count(); ++k) positions.push_back(joint.q_index + k);
    for (const Axis& axis : axes_of(joint)) {
      const Vec3& turn = axis.motion.angular;
      freedoms.push_back({.coordinate = axis.coordinate, .is_angle = !dot(turn, turn).is(0)});
    }
    if (joint.velocity_count() > 1) continue;
    Freedom& only = freedoms.back();
    only.position = joint.q_index;
    only.is_periodic = only.is_angle && !is_followed(tree, link);
    if (!subject.reaching.stops.empty()) only.stops = subject.reaching.stops[joint.v_index];
  }
}

Vector Chain::part_of(const Vector& q) const {
  Vector part;
  for (const int position : positions) part.push_back(q[position]);
  return part;
}

Vector Chain::merged(Vector q, const Vector& part) const {
  for (size_t k = 0; k < positions.size(); ++k) q[positions[k]] = part[k];
  return q;
}

Vector Chain::clamped(Vector q) const {
  for (const Freedom& freedom : freedoms) {
    const auto [lower, upper] = freedom.stops;
    if (std::isfinite(lower)) q[freedom.position] = max(q[freedom.position], lower);
    if (std::isfinite(upper)) q[freedom.position] = min(q[freedom.position], upper);
  }
  return q;
}

Vector Chain::moved(const Model& model, const Vector& q, const Vector& step) const {
  Vector whole(model.velocity_count);
  for (size_t k = 0; k < freedoms.size(); ++k) whole[freedoms[k].coordinate] = step[k];
  return merged(q, part_of(displaced(model, q, whole)));
}

Vector Chain::gap(const Model& model, const Vector& q, const Vector& goal) const {
  const Vector whole = step_toward(model, q, goal);
  Vector step;
  for (const Freedom& freedom : freedoms) step.push_back(whole[freedom.coordinate]);
  return step;
}

std::vector<Vector> Chain::jacobian_rows(const Model& model, const Vector& q) const {
  const Matrix whole = jacobian(model, q, Vector(model.velocity_count), frame).value;
  std::vector<Vector> rows(whole.rows);
  for (size_t row = 0; row < rows.size(); ++row) {
    for (const Freedom& freedom : freedoms) rows[row].push_back(whole(row, freedom.coordinate));
  }
  return rows;
}

Scalar dot(const Vector& a, const Vector& b) {
  Scalar sum;
  for (size_t k = 0; k < a.size(); ++k) sum += a[k] * b[k];
  return sum;
}

Vector if_negative(const Scalar& test, Vector then, const Vector& otherwise) {
  for (size_t k = 0; k < then.size(); ++k) then[k] = if_negative(test, then[k], otherwise[k]);
  return then;
}

}  // namespace kinescope::dynamics
