#pragma once

#include "app/view/gl.hpp"
#include "engine/io/image.hpp"

namespace kinescope {

/// A colour texture with a depth buffer, drawn through multisampled copies if `samples` is not 0.
class RenderTarget {
 public:
  RenderTarget(glm::ivec2 size, int samples);

  glm::ivec2 size() const { return size_; }
  /// Directs drawing here.
  void bind() const;
  /// Averages the samples into the texture, whose first row is the picture's bottom.
  void resolve() const;
  GLuint texture() const { return texture_; }
  Image read() const;

 private:
  glm::ivec2 size_;
  int samples_;
  gl::Texture texture_;
  gl::Renderbuffer colour_;
  gl::Renderbuffer depth_;
  gl::Framebuffer resolved_;
  gl::Framebuffer multisampled_;
};

/// Depth as a light sees it, in a texture that compares.
class ShadowMap {
 public:
  explicit ShadowMap(int side);

  void bind() const;
  GLuint texture() const { return texture_; }

 private:
  int side_;
  gl::Texture texture_;
  gl::Framebuffer framebuffer_;
};

}  // namespace kinescope
