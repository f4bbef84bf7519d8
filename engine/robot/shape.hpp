#pragma once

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

}  // namespace kinescope
