#pragma once

#include "app/view/render_target.hpp"
#include "app/view/shared_buffer.hpp"
#include "engine/studies/configuration_slice.hpp"

namespace kinescope {

/// Colours a slice of configuration space, whose kernels write into OpenGL's buffer.
class SliceView {
 public:
  SliceView();

  /// Runs the slice's planned band. The texture's first row is the low end of the second joint.
  GLuint draw(const std::shared_ptr<ConfigurationSlice>& slice, glm::ivec2 size);

 private:
  gl::Program program_;
  gl::VertexArray array_;
  std::weak_ptr<ConfigurationSlice> slice_;
  std::optional<SharedBuffer> cells_;
  std::optional<RenderTarget> target_;
};

}  // namespace kinescope
