#pragma once

#include "kernels/collision/rim.hpp"

namespace kinescope {

/// A box of a mesh's hierarchy, in the mesh's frame.
struct MeshNode {
  glm::vec3 centre;
  int first;  ///< The first of its two children, or a leaf's first element.
  glm::vec3 half;
  int count;  ///< Elements of a leaf, or else zero.
};

/// Triangles, or with none of those points, and a hierarchy of boxes over them. It never changes.
class Mesh {
 public:
  static constexpr size_t most_elements = 20'000'000;

  /// Throws Error if it is empty or too large, has a number that is not finite, or lacks a vertex.
  explicit Mesh(std::vector<glm::vec3> vertices, std::vector<glm::uvec3> triangles = {});

  // As they were given
  const std::vector<glm::vec3>& vertices() const { return vertices_; }
  const std::vector<glm::uvec3>& triangles() const { return triangles_; }

  /// The first holds the whole mesh.
  const std::vector<MeshNode>& nodes() const { return nodes_; }
  /// Each triangle's three corners, or each point, in the order of the leaves.
  const std::vector<glm::vec3>& corners() const { return corners_; }
  /// Whether it has an inside, which is then solid.
  bool is_closed() const { return is_closed_; }
  /// A vertex of each of its separate pieces.
  const std::vector<glm::vec3>& pieces() const { return pieces_; }

  /// Of its triangles.
  const Rim& rim() const { return rim_; }

 private:
  std::vector<glm::vec3> vertices_;
  std::vector<glm::uvec3> triangles_;
  std::vector<MeshNode> nodes_;
  std::vector<glm::vec3> corners_;
  std::vector<glm::vec3> pieces_;
  Rim rim_;
  bool is_closed_ = false;
};

}  // namespace kinescope
