#pragma once

#include "kernels/collision/world.hpp"

namespace kinescope::test {

Solid sphere(double radius, const glm::dvec3& centre = {});
Solid box(const glm::dvec3& size, const Placement& placement = {});
/// The same as twelve triangles, or with `is_open` ten.
Solid box_mesh(const glm::dvec3& size, const Placement& placement = {}, bool is_open = false);

/// One free body.
const Tree& flier();
/// That body made of those solids, among an obstacle for each of the others.
std::shared_ptr<const World> flier_among(std::vector<Solid> own,
                                         const std::vector<Solid>& obstacles);

}  // namespace kinescope::test
