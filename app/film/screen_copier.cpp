#include "app/film/screen_copier.hpp"

#include <algorithm>

namespace kinescope {

ScreenCopier::ScreenCopier(glm::ivec2 size) : target_(size, 0) {
  glBindBuffer(GL_PIXEL_PACK_BUFFER, pixels_);
  glBufferData(GL_PIXEL_PACK_BUFFER, bytes(), nullptr, GL_STREAM_READ);
  glBindBuffer(GL_PIXEL_PACK_BUFFER, 0);
}

void ScreenCopier::begin(glm::ivec2 screen) {
  const glm::ivec2 size = target_.size();
  // To lose an odd last row or column is better than to blur them all.
  if (screen / 2 * 2 == size) screen = size;
  scale_ = std::min(1.F * size.x / screen.x, 1.F * size.y / screen.y);
  const glm::ivec2 low = glm::round((glm::vec2(size) - scale_ * glm::vec2(screen)) / 2.F);
  const glm::ivec2 high = size - low;
  corner_ = low;

  GLint painted = 0;
  glGetIntegerv(GL_DRAW_FRAMEBUFFER_BINDING, &painted);
  glDisable(GL_SCISSOR_TEST);
  target_.bind();
  glClearColor(0, 0, 0, 1);
  if (low != glm::ivec2(0)) glClear(GL_COLOR_BUFFER_BIT);
  glBindFramebuffer(GL_READ_FRAMEBUFFER, painted);
  // Upside down, as a picture's top row comes first.
  glBlitFramebuffer(0, 0, screen.x, screen.y, low.x, high.y, high.x, low.y, GL_COLOR_BUFFER_BIT,
                    screen == size ? GL_NEAREST : GL_LINEAR);
  target_.bind();
  glBindBuffer(GL_PIXEL_PACK_BUFFER, pixels_);
  glReadPixels(0, 0, size.x, size.y, GL_RGBA, GL_UNSIGNED_BYTE, nullptr);
  glBindBuffer(GL_PIXEL_PACK_BUFFER, 0);
  glBindFramebuffer(GL_FRAMEBUFFER, painted);
}

void ScreenCopier::collect(Image& picture) const {
  picture.width = target_.size().x;
  picture.height = target_.size().y;
  picture.rgba.resize(bytes());
  glBindBuffer(GL_PIXEL_PACK_BUFFER, pixels_);
  glGetBufferSubData(GL_PIXEL_PACK_BUFFER, 0, bytes(), picture.rgba.data());
  glBindBuffer(GL_PIXEL_PACK_BUFFER, 0);
}

}  // namespace kinescope
