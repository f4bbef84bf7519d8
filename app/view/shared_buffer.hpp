#pragma once

#include <functional>
#include <memory>

#include "app/view/gl.hpp"
#include "kernels/runtime/buffer.hpp"
#include "kernels/runtime/stream.hpp"

struct cudaGraphicsResource;

namespace kinescope {

/// How kernels' results reach OpenGL.
enum class DrawPath {
  upload,   ///< From the CPU's kernels.
  interop,  ///< CUDA writes into OpenGL's buffer.
  pinned,   ///< Through host memory, where OpenGL is not on CUDA's GPU.
};

const char* to_string(DrawPath path);

/// A vertex buffer that kernels fill.
class SharedBuffer {
 public:
  SharedBuffer(size_t bytes, Device device);

  /// Has `queue` put kernels on the stream that fill the first `bytes`. The rest keeps its
  /// contents. Mapping is slow, so do all of a frame's writing in one call.
  void write(size_t bytes, const Stream& stream, const std::function<void(std::byte*)>& queue);

  /// Lets a samplerBuffer on the active texture unit read it, as texels of that format.
  void bind_as_texture(GLenum format) const;

  GLuint name() const { return buffer_; }
  DrawPath path() const;

 private:
  gl::Buffer buffer_;
  gl::Texture texture_;
  std::shared_ptr<cudaGraphicsResource> registration_;
  Buffer staging_;
};

}  // namespace kinescope
