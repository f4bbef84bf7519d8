#pragma once

#include <glm/mat4x4.hpp>
#include <glm/vec2.hpp>
#include <glm/vec3.hpp>
#include <glm/vec4.hpp>

#include <cstdint>
#include <memory>
#include <vector>

#include "engine/io/image.hpp"

namespace kinescope {

struct Vertex {
  glm::vec3 position;
  glm::vec3 normal;  ///< Unit length.
  glm::vec2 uv;      ///< (0, 0) is the texture's first pixel, at its top left.
};

/// Triangles of one material, in their link's frame, anticlockwise seen from outside.
struct Shape {
  int link = 0;
  std::vector<Vertex> vertices;
  std::vector<std::uint32_t> indices;
  glm::vec4 colour{0.7F, 0.7F, 0.7F, 1};  ///< sRGB and opacity. It multiplies the texture.
  std::shared_ptr<const Image> texture;
};

/// Sets normals that are smooth except across sharp edges, shares equal vertices, and drops
/// triangles that have no area. Files' own normals are too often zero, flat or inside out to use.
void compute_normals(Shape& shape);

/// Moves, scales or mirrors a shape, keeping its faces the right way out.
void transform_shape(Shape& shape, const glm::dmat4& transform);

/// With as few triangles as stay within `tolerance` metres of the surface.
Shape simplified(Shape shape, float tolerance);

/// With about that many triangles, whatever it does to the surface, and with no normals.
Shape coarsened(Shape shape, size_t triangles);

}  // namespace kinescope
