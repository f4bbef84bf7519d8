#pragma once

#include "app/view/render_target.hpp"

namespace kinescope {

/// Reads back what has been painted, in two steps, so that it never waits for the GPU.
class ScreenCopier {
 public:
  explicit ScreenCopier(glm::ivec2 size);

  /// Queues a copy of the bound framebuffer, with black bars if that has another shape.
  void begin(glm::ivec2 screen);
  /// Where a pixel of that screen, from its top left, is in the copy.
  glm::vec2 place_of(glm::vec2 pixel) const { return corner_ + scale_ * pixel; }
  /// Call it a frame or more later.
  void collect(Image& picture) const;

 private:
  size_t bytes() const { return size_t{4} * target_.size().x * target_.size().y; }

  RenderTarget target_;
  gl::Buffer pixels_;
  glm::vec2 corner_{0};
  float scale_ = 1;
};

}  // namespace kinescope
