#include "engine/identification/bodies.hpp"

#include <algorithm>
#include <cmath>

namespace kinescope::identification {
namespace {

Dense power(const Dense& symmetric, double exponent) {
  return spectrum_of(symmetric).with(
      [=](double value) { return std::pow(std::max(value, 0.0), exponent); });
}

}  // namespace

Dense pseudo_inertia(std::span<const double> parameters) {
  BodyParameters all;
  std::copy_n(parameters.begin(), body_size, all.begin());
  const auto& [mass, x, y, z, xx, xy, yy, xz, yz, zz] = all;
  const double half = (xx + yy + zz) / 2;
  return {4,
          4,
          {half - xx, -xy, -xz, x, -xy, half - yy, -yz, y, -xz, -yz, half - zz, z, x, y, z, mass}};
}

Dense pseudo_inertia(const Inertial& inertial) {
  const auto& [mass, centre, i] = inertial;
  return placed({.translation = centre},
                pseudo_inertia(BodyParameters{mass, 0, 0, 0, i[0][0], i[0][1], i[1][1], i[0][2],
                                              i[1][2], i[2][2]}));
}

BodyParameters parameters_of(const Dense& pseudo) {
  const Dense& j = pseudo;
  return {j(3, 3),     j(0, 3),           j(1, 3),     j(2, 3),     j(1, 1) + j(2, 2),
          0 - j(0, 1), j(0, 0) + j(2, 2), 0 - j(0, 2), 0 - j(1, 2), j(0, 0) + j(1, 1)};
}

Inertial inertial_of(const Dense& pseudo) {
  if (pseudo(3, 3) <= 0) return {};
  const glm::dvec3 centre = glm::dvec3(pseudo(0, 3), pseudo(1, 3), pseudo(2, 3)) / pseudo(3, 3);
  const auto [mass, x, y, z, xx, xy, yy, xz, yz, zz] =
      parameters_of(placed({.translation = -centre}, pseudo));
  return {mass, centre, {xx, xy, xz, xy, yy, yz, xz, yz, zz}};
}

Dense placed(const Placement& placement, const Dense& pseudo) {
  Dense map = Dense::identity(4);
  for (int row = 0; row < 3; ++row) {
    for (int column = 0; column < 3; ++column) map(row, column) = placement.rotation[column][row];
    map(row, 3) = placement.translation[row];
  }
  return mapped(map, pseudo);
}

Dense floored(const Dense& symmetric, double least) {
  return spectrum_of(symmetric).with([=](double value) { return std::max(value, least); });
}

Inertial mended(Inertial inertial) {
  // A unit mass at the origin leaves the second moments to themselves.
  inertial.inertia =
      inertial_of(floored(pseudo_inertia({1, glm::dvec3(0), inertial.inertia}), 0)).inertia;
  return inertial;
}

Dense Body::pseudo(const Tree& tree) const {
  Dense sum{4, 4};
  for (const auto& [link, placement] : members)
    sum = sum + placed(placement, pseudo_inertia(tree.links[link].inertial));
  return sum;
}

std::vector<Inertial> Body::share_out(const Tree& tree, const Dense& whole,
                                      const Dense& ball) const {
  const Dense shrink = power(ball, -0.5);
  std::vector<Dense> parts;
  Dense sum{4, 4};
  for (const auto& [link, placement] : members) {
    const Inertial& own = tree.links[link].inertial;
    parts.push_back(
        mapped(shrink, placed(placement, pseudo_inertia(own.mass > 0 ? mended(own) : Inertial{}))));
    sum = sum + parts.back();
  }
  const Dense solid = floored(sum, least_share);
  Dense& heaviest =
      *std::ranges::max_element(parts, {}, [](const Dense& part) { return part(3, 3); });
  heaviest = heaviest + solid - sum;

  // One map takes the old sum to the new, and so takes each real part to a real part.
  const Dense inward = power(solid, -0.5);
  const Dense map =
      power(ball, 0.5) * power(solid, 0.5) * power(mapped(inward * shrink, whole), 0.5) * inward;
  std::vector<Inertial> shares;
  shares.reserve(parts.size());
  for (size_t i = 0; i < parts.size(); ++i)
    shares.push_back(
        mended(inertial_of(placed(inverse(members[i].placement), mapped(map, parts[i])))));
  return shares;
}

std::vector<Body> bodies_of(const Tree& tree) {
  std::vector<Body> bodies;
  std::vector<int> body_of;
  std::vector<Placement> placements;
  for (const Link& link : tree.links) {
    const bool moves = link.joint.type != JointType::fixed;
    if (moves) bodies.emplace_back();
    body_of.push_back(moves ? std::ssize(bodies) - 1 : link.parent < 0 ? -1 : body_of[link.parent]);
    placements.push_back(moves || link.parent < 0 ? Placement{}
                                                  : placements[link.parent] * link.origin);
    if (body_of.back() >= 0)
      bodies[body_of.back()].members.push_back(
          {static_cast<int>(body_of.size() - 1), placements.back()});
  }
  return bodies;
}

}  // namespace kinescope::identification
