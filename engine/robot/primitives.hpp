#pragma once

#include "engine/robot/shape.hpp"

// Shapes centred on the origin. Round ones lie along z.

namespace kinescope {

Shape box_shape(const glm::dvec3& size);
Shape cylinder_shape(double radius, double length);
/// `length` is between the centres of the caps. With none it is a sphere.
Shape capsule_shape(double radius, double length);

}  // namespace kinescope
