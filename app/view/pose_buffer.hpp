#pragma once

#include "app/view/shared_buffer.hpp"

namespace kinescope {

/// Every link's pose, in rows, and then points. Meshes, ghosts, trails and clouds all read it.
class PoseBuffer {
 public:
  struct Layout {
    size_t links = 0;
    size_t rows = 0;
    size_t points = 0;
    Device device = Device::cpu;
    int gpu = device == Device::cuda ? selected_gpu().index : 0;

    bool operator==(const Layout&) const = default;
  };

  explicit PoseBuffer(const Layout& layout);

  const Layout& layout() const { return layout_; }
  /// Has `queue` put kernels on the stream that fill the first rows, and with the last row the
  /// points. It gets a way to find where a row begins. The points begin after the last.
  void write(size_t rows, const Stream& stream,
             const std::function<void(const std::function<float*(size_t)>&)>& queue);

  /// Feeds three attributes of the bound vertex array with the rows of a link's 3×4 matrix.
  void feed(GLuint first_attribute, size_t row, int link) const;
  /// To the program in use, which has poses.glsl. An attribute cannot step through the rows, as its
  /// stride may be 2,048 bytes at most, which is 32 links.
  void lend_to(const gl::Program& program) const;
  void feed_points(GLuint attribute) const;

  DrawPath path() const { return buffer_.path(); }

 private:
  size_t bytes_of(size_t rows) const;

  Layout layout_;
  size_t row_bytes_;
  SharedBuffer buffer_;
};

}  // namespace kinescope
