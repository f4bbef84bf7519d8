#include "app/view/render_target.hpp"

#include <algorithm>

#include "kernels/runtime/error.hpp"

namespace kinescope {
namespace {

void make_texture(GLuint texture, glm::ivec2 size, GLenum storage, GLenum channels) {
  glBindTexture(GL_TEXTURE_2D, texture);
  glTexImage2D(GL_TEXTURE_2D, 0, storage, size.x, size.y, 0, channels, GL_UNSIGNED_BYTE, nullptr);
  glTexParameteri(GL_TEXTURE_2D, GL_TEXTURE_MIN_FILTER, GL_LINEAR);
  glTexParameteri(GL_TEXTURE_2D, GL_TEXTURE_WRAP_S, GL_CLAMP_TO_EDGE);
  glTexParameteri(GL_TEXTURE_2D, GL_TEXTURE_WRAP_T, GL_CLAMP_TO_EDGE);
}

void check_framebuffer(glm::ivec2 size) {
  if (glCheckFramebufferStatus(GL_FRAMEBUFFER) == GL_FRAMEBUFFER_COMPLETE) return;
  throw Error("{} cannot draw a picture of {}×{} pixels.", gl::renderer_name(), size.x, size.y);
}

}  // namespace

RenderTarget::RenderTarget(glm::ivec2 size, int samples) : size_(size), samples_(samples) {
  make_texture(texture_, size, GL_RGBA8, GL_RGBA);
  glBindFramebuffer(GL_FRAMEBUFFER, resolved_);
  glFramebufferTexture2D(GL_FRAMEBUFFER, GL_COLOR_ATTACHMENT0, GL_TEXTURE_2D, texture_, 0);

  GLint most_multisamples = 0;
  glGetIntegerv(GL_MAX_SAMPLES, &most_multisamples);
  const auto attach = [&](GLuint buffer, GLenum storage, GLenum attachment) {
    glBindRenderbuffer(GL_RENDERBUFFER, buffer);
    glRenderbufferStorageMultisample(GL_RENDERBUFFER, std::min(samples, most_multisamples), storage,
                                     size.x, size.y);
    glFramebufferRenderbuffer(GL_FRAMEBUFFER, attachment, GL_RENDERBUFFER, buffer);
  };
  bind();
  if (samples > 0) attach(colour_, GL_RGBA8, GL_COLOR_ATTACHMENT0);
  attach(depth_, GL_DEPTH_COMPONENT24, GL_DEPTH_ATTACHMENT);
  check_framebuffer(size);
}

void RenderTarget::bind() const {
  glBindFramebuffer(GL_FRAMEBUFFER, samples_ > 0 ? multisampled_ : resolved_);
  glViewport(0, 0, size_.x, size_.y);
}

void RenderTarget::resolve() const {
  if (samples_ == 0) return;
  glBindFramebuffer(GL_READ_FRAMEBUFFER, multisampled_);
  glBindFramebuffer(GL_DRAW_FRAMEBUFFER, resolved_);
  glBlitFramebuffer(0, 0, size_.x, size_.y, 0, 0, size_.x, size_.y, GL_COLOR_BUFFER_BIT,
                    GL_NEAREST);
}

Image RenderTarget::read() const {
  const size_t row_bytes = 4 * size_.x;
  Image image{size_.x, size_.y, std::vector<std::uint8_t>(row_bytes * size_.y)};
  glBindFramebuffer(GL_READ_FRAMEBUFFER, resolved_);
  glReadPixels(0, 0, size_.x, size_.y, GL_RGBA, GL_UNSIGNED_BYTE, image.rgba.data());
  const auto row = [&](int y) { return image.rgba.begin() + y * row_bytes; };
  for (int y = 0; y < size_.y / 2; ++y) std::swap_ranges(row(y), row(y + 1), row(size_.y - 1 - y));
  return image;
}

ShadowMap::ShadowMap(int side) : side_(side) {
  make_texture(texture_, glm::ivec2(side), GL_DEPTH_COMPONENT24, GL_DEPTH_COMPONENT);
  glTexParameteri(GL_TEXTURE_2D, GL_TEXTURE_COMPARE_MODE, GL_COMPARE_REF_TO_TEXTURE);
  bind();
  glFramebufferTexture2D(GL_FRAMEBUFFER, GL_DEPTH_ATTACHMENT, GL_TEXTURE_2D, texture_, 0);
  glDrawBuffer(GL_NONE);
  glReadBuffer(GL_NONE);
  check_framebuffer(glm::ivec2(side));
}

void ShadowMap::bind() const {
  glBindFramebuffer(GL_FRAMEBUFFER, framebuffer_);
  glViewport(0, 0, side_, side_);
}

}  // namespace kinescope
