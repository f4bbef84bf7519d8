#include "engine/robot/shape.hpp"

#include <glm/geometric.hpp>
#include <glm/matrix.hpp>
#include <meshoptimizer.h>

#include <algorithm>
#include <cmath>
#include <numeric>
#include <utility>

namespace kinescope {
namespace {

void share_equal_vertices(Shape& shape) {
  auto& [link, vertices, indices, colour, texture] = shape;
  std::vector<unsigned> remap(vertices.size());
  std::vector<Vertex> unique(meshopt_generateVertexRemap(remap.data(), indices.data(),
                                                         indices.size(), vertices.data(),
                                                         vertices.size(), sizeof(Vertex)));
  meshopt_remapVertexBuffer(unique.data(), vertices.data(), vertices.size(), sizeof(Vertex),
                            remap.data());
  meshopt_remapIndexBuffer(indices.data(), indices.data(), indices.size(), remap.data());
  vertices = std::move(unique);
}

/// Three vertices for each triangle that has an area, each with the triangle's normal.
std::vector<Vertex> flat_corners(const Shape& shape) {
  std::vector<Vertex> corners;
  corners.reserve(shape.indices.size());
  for (size_t i = 0; i < shape.indices.size(); i += 3) {
    const auto corner = [&](int k) { return shape.vertices[shape.indices[i + k]]; };
    const glm::dvec3 normal = glm::cross(glm::dvec3(corner(1).position - corner(0).position),
                                         glm::dvec3(corner(2).position - corner(0).position));
    if (!std::isnormal(glm::length(normal))) continue;
    for (const int k : {0, 1, 2})
      corners.push_back({corner(k).position, glm::normalize(normal), corner(k).uv});
  }
  return corners;
}

/// Grows with the angle at a corner, so that how a face was cut into triangles hardly matters.
float corner_weight(const std::vector<Vertex>& corners, size_t i) {
  const auto edge = [&](size_t k) {
    return glm::normalize(
        glm::dvec3(corners[i / 3 * 3 + (i + k) % 3].position - corners[i].position));
  };
  return 1e-6 + glm::distance(edge(1), edge(2));
}

}  // namespace

void compute_normals(Shape& shape) {
  const std::vector<Vertex> flat = flat_corners(shape);
  shape.vertices = flat;
  shape.indices.resize(flat.size());
  if (flat.empty()) return;

  // The corners at one place form a list that starts at `first` and runs through `next`.
  std::vector<unsigned> first(flat.size());
  meshopt_generatePositionRemap(first.data(), &flat[0].position.x, flat.size(), sizeof(Vertex));
  std::vector<int> next(flat.size(), -1);
  std::vector<float> weights(flat.size());
  for (size_t i = 0; i < flat.size(); ++i) {
    if (first[i] != i) next[i] = std::exchange(next[first[i]], i);
    weights[i] = corner_weight(flat, i);
  }

  constexpr float crease_cosine = 0.77F;  // 40 degrees
  constexpr int most_neighbours = 256;    // Bounds the work at the centre of a huge fan.
  for (size_t i = 0; i < flat.size(); ++i) {
    glm::vec3 sum(0);
    for (int other = first[i], seen = 0; other >= 0 && seen < most_neighbours;
         other = next[other], ++seen) {
      if (glm::dot(flat[i].normal, flat[other].normal) > crease_cosine)
        sum += weights[other] * flat[other].normal;
    }
    if (sum != glm::vec3(0)) shape.vertices[i].normal = glm::normalize(sum);
  }
  std::iota(shape.indices.begin(), shape.indices.end(), 0);
  share_equal_vertices(shape);
}

void transform_shape(Shape& shape, const glm::dmat4& transform) {
  const double determinant = glm::determinant(transform);
  const glm::dmat3 for_normals = glm::transpose(glm::inverse(glm::dmat3(transform)));
  for (Vertex& vertex : shape.vertices) {
    vertex.position = transform * glm::dvec4(vertex.position, 1);
    vertex.normal = glm::normalize(for_normals * glm::dvec3(vertex.normal));
  }
  if (determinant < 0) std::ranges::reverse(shape.indices);
  if (determinant == 0) compute_normals(shape);
}

Shape coarsened(Shape shape, size_t triangles) {
  for (Vertex& vertex : shape.vertices) vertex = {.position = vertex.position};
  share_equal_vertices(shape);
  auto& [link, vertices, indices, colour, texture] = shape;
  const size_t wanted = std::min(3 * triangles, indices.size());
  indices.resize(meshopt_simplify(indices.data(), indices.data(), indices.size(),
                                  &vertices[0].position.x, vertices.size(), sizeof(Vertex), wanted,
                                  0.1F, meshopt_SimplifyPrune));
  // That keeps the shape better, but stops short on a mesh of many loose or tangled parts.
  if (indices.size() > wanted * 3 / 2) {
    indices.resize(meshopt_simplifySloppy(indices.data(), indices.data(), indices.size(),
                                          &vertices[0].position.x, vertices.size(), sizeof(Vertex),
                                          wanted * 3 / 2, 1));
  }
  meshopt_optimizeVertexCache(indices.data(), indices.data(), indices.size(), vertices.size());
  share_equal_vertices(shape);
  return shape;
}

Shape simplified(Shape shape, float tolerance) {
  // Creases and unused texture coordinates would be seams, which the simplifier keeps.
  for (Vertex& vertex : shape.vertices) {
    vertex = {.position = vertex.position, .uv = shape.texture ? vertex.uv : glm::vec2(0)};
  }
  share_equal_vertices(shape);
  auto& indices = shape.indices;
  indices.resize(meshopt_simplify(indices.data(), indices.data(), indices.size(),
                                  &shape.vertices[0].position.x, shape.vertices.size(),
                                  sizeof(Vertex), 0, tolerance, meshopt_SimplifyErrorAbsolute));
  compute_normals(shape);
  return shape;
}

}  // namespace kinescope
