#pragma once

#include "app/view/shared_buffer.hpp"
#include "engine/studies/field_picture.hpp"

namespace kinescope {

/// Draws a field's heat map, arrows and particles, which its kernels write into OpenGL's buffer.
class FieldView {
 public:
  FieldView();

  /// Blending must be on.
  void draw(const std::shared_ptr<FieldPicture>& picture, const glm::mat4& view_projection,
            glm::vec3 eye, float pixel_scale);

 private:
  void draw_heat_map(const FieldPicture& picture) const;
  void draw_arrows(const FieldPicture& picture, glm::vec3 eye) const;
  void draw_particles(const FieldPicture& picture, float pixel_scale) const;

  gl::Program heat_;
  gl::Program arrows_;
  gl::Program particles_;
  gl::VertexArray heat_array_;
  gl::VertexArray arrows_array_;
  gl::VertexArray particles_array_;
  std::weak_ptr<FieldPicture> picture_;
  std::optional<SharedBuffer> floats_;
};

}  // namespace kinescope
