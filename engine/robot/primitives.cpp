#include "engine/robot/primitives.hpp"

#include <cmath>
#include <numbers>

namespace kinescope {
namespace {

using std::numbers::pi;

/// Corners a, b, c and d run anticlockwise.
void add_quad(Shape& shape, unsigned a, unsigned b, unsigned c, unsigned d) {
  shape.indices.insert(shape.indices.end(), {a, b, c, a, c, d});
}

/// Sweeps a profile of (radius, height) points, from the bottom up, around z.
Shape revolve(const std::vector<glm::dvec2>& profile) {
  constexpr unsigned sides = 32;
  Shape shape;
  for (unsigned ring = 0; ring < profile.size(); ++ring) {
    const glm::dvec2 point = profile[ring];
    for (unsigned side = 0; side <= sides; ++side) {
      const double angle = 2 * pi * (side % sides) / sides;
      const unsigned index = shape.vertices.size();
      // Adding zero turns the poles' -0 into 0, so that they are one point.
      shape.vertices.push_back(
          {.position =
               glm::dvec3(point.x * std::cos(angle), point.x * std::sin(angle), point.y) + 0.0,
           .uv = {1.0 * side / sides, 1 - ring / (profile.size() - 1.0)}});
      if (ring > 0 && side > 0)
        add_quad(shape, index, index - 1, index - sides - 2, index - sides - 1);
    }
  }
  compute_normals(shape);
  return shape;
}

}  // namespace

Shape box_shape(const glm::dvec3& size) {
  Shape shape;
  for (int axis = 0; axis < 3; ++axis) {
    for (const double side : {-1, 1}) {
      const unsigned first = shape.vertices.size();
      for (const glm::dvec2 corner : {glm::dvec2(-1, -1), {1, -1}, {1, 1}, {-1, 1}}) {
        glm::dvec3 point;
        point[axis] = side;
        point[(axis + 1) % 3] = side * corner.x;
        point[(axis + 2) % 3] = corner.y;
        shape.vertices.push_back(
            {.position = point * size / 2.0, .uv = {(1 + corner.x) / 2, (1 - corner.y) / 2}});
      }
      add_quad(shape, first, first + 1, first + 2, first + 3);
    }
  }
  compute_normals(shape);
  return shape;
}

Shape cylinder_shape(double radius, double length) {
  return revolve({{0, -length / 2}, {radius, -length / 2}, {radius, length / 2}, {0, length / 2}});
}

Shape capsule_shape(double radius, double length) {
  constexpr int rings = 8;
  std::vector<glm::dvec2> profile;
  for (int ring = 0; ring <= rings; ++ring) {
    const double angle = pi / 2 * ring / rings;
    profile.emplace_back(radius * std::sin(angle), -length / 2 - radius * std::cos(angle));
  }
  for (int ring = length > 0 ? rings : rings - 1; ring >= 0; --ring) {
    profile.push_back(profile[ring] * glm::dvec2(1, -1));
  }
  return revolve(profile);
}

}  // namespace kinescope
