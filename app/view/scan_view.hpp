#pragma once

#include "app/view/gl.hpp"

namespace kinescope {

class ExhibitBuffer;

/// Draws lidars' clouds in the world.
class ScanView {
 public:
  ScanView();

  void draw(const ExhibitBuffer& exhibits, const glm::mat4& view_projection, glm::vec3 eye,
            float pixel_scale) const;

 private:
  gl::Program program_;
  gl::VertexArray array_;
  size_t most_points_;  ///< Of a cloud.
};

}  // namespace kinescope
