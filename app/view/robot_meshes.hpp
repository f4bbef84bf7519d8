#pragma once

#include <map>

#include "app/view/pose_buffer.hpp"
#include "engine/robot/summary.hpp"

namespace kinescope {

/// A robot's visuals in OpenGL's memory. A robot that has none is drawn as a stick figure.
class RobotMeshes {
 public:
  struct Part {
    int link = 0;
    glm::vec4 colour;
    GLuint texture = 0;
    Bounds bounds;  ///< In the link's frame.
    GLsizei index_count = 0;
    gl::VertexArray array;
    gl::Buffer vertices;
    gl::Buffer indices;

    void draw(const PoseBuffer& poses, size_t row) const;
    /// For a program that finds each one's pose itself.
    void draw_instances(size_t count) const;
  };

  /// `detail` is the error allowed in simplifying a shape, as a share of its size.
  RobotMeshes(const Robot& robot, float detail);
  explicit RobotMeshes(const std::vector<Shape>& shapes);

  /// Opaque ones first.
  const std::vector<Part>& parts() const { return parts_; }
  /// Widens `bounds` to hold the parts of one link, or of all.
  void enclose(std::span<const double> link_poses, Bounds& bounds,
               std::optional<int> link = {}) const;

 private:
  void upload(const Shape& shape);

  std::vector<Part> parts_;
  std::map<const Image*, gl::Texture> textures_;
};

}  // namespace kinescope
