#include "app/view/shared_buffer.hpp"

#include <cuda_gl_interop.h>

#include <array>

#include "kernels/runtime/cuda_check.hpp"
#include "kernels/runtime/profiler.hpp"

namespace kinescope {

const char* to_string(DrawPath path) {
  return std::array{"host upload", "CUDA-OpenGL interop", "pinned copy"}[static_cast<size_t>(path)];
}

SharedBuffer::SharedBuffer(size_t bytes, Device device) {
  glBindBuffer(GL_ARRAY_BUFFER, buffer_);
  glBufferData(GL_ARRAY_BUFFER, bytes, nullptr, GL_DYNAMIC_DRAW);
  if (device == Device::cuda) {
    // Only trying tells: on an H100, cudaGLGetDevices finds no device although interop works.
    cudaGraphicsResource* resource = nullptr;
    if (cudaGraphicsGLRegisterBuffer(&resource, buffer_, cudaGraphicsRegisterFlagsNone) ==
        cudaSuccess) {
      registration_ = {resource, cudaGraphicsUnregisterResource};
      return;
    }
    cudaGetLastError();
  }
  staging_ = Buffer(device == Device::cuda ? Memory::pinned : Memory::pageable, bytes);
}

DrawPath SharedBuffer::path() const {
  if (registration_) return DrawPath::interop;
  return staging_.memory() == Memory::pinned ? DrawPath::pinned : DrawPath::upload;
}

void SharedBuffer::bind_as_texture(GLenum format) const {
  glBindTexture(GL_TEXTURE_BUFFER, texture_);
  glTexBuffer(GL_TEXTURE_BUFFER, format, buffer_);
}

void SharedBuffer::write(size_t bytes, const Stream& stream,
                         const std::function<void(std::byte*)>& queue) {
  const profiler::Range range(profiler::Domain::interop, to_string(path()));
  if (cudaGraphicsResource* resource = registration_.get()) {
    void* data = nullptr;
    size_t size = 0;
    CUDA_CHECK(cudaGraphicsMapResources, 1, &resource, stream.handle());
    CUDA_CHECK(cudaGraphicsResourceGetMappedPointer, &data, &size, resource);
    queue(static_cast<std::byte*>(data));
    CUDA_CHECK(cudaGraphicsUnmapResources, 1, &resource, stream.handle());
    return;
  }
  queue(staging_.data());
  stream.synchronize();
  glBindBuffer(GL_ARRAY_BUFFER, buffer_);
  glBufferSubData(GL_ARRAY_BUFFER, 0, bytes, staging_.data());
}

}  // namespace kinescope
