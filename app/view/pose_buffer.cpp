#include "app/view/pose_buffer.hpp"

namespace kinescope {

PoseBuffer::PoseBuffer(const Layout& layout)
    : layout_(layout),
      row_bytes_(layout.links * sizeof(glm::mat4)),
      buffer_(bytes_of(layout.rows), layout.device) {}

size_t PoseBuffer::bytes_of(size_t rows) const {
  return rows * row_bytes_ + (rows == layout_.rows ? layout_.points * sizeof(glm::vec3) : 0);
}

void PoseBuffer::write(size_t rows, const Stream& stream,
                       const std::function<void(const std::function<float*(size_t)>&)>& queue) {
  buffer_.write(bytes_of(rows), stream, [&](std::byte* first) {
    queue([&](size_t row) { return reinterpret_cast<float*>(first + row * row_bytes_); });
  });
}

void PoseBuffer::feed(GLuint first_attribute, size_t row, int link) const {
  glBindBuffer(GL_ARRAY_BUFFER, buffer_.name());
  const size_t matrix = row * row_bytes_ + link * sizeof(glm::mat4);
  for (GLuint k = 0; k < 3; ++k) {
    gl::feed_attribute(first_attribute + k, 4, 0, matrix + k * sizeof(glm::vec4), true);
  }
}

void PoseBuffer::lend_to(const gl::Program& program) const {
  buffer_.bind_as_texture(GL_RGBA32F);
  program.set("links", static_cast<int>(layout_.links));
}

void PoseBuffer::feed_points(GLuint attribute) const {
  glBindBuffer(GL_ARRAY_BUFFER, buffer_.name());
  gl::feed_attribute(attribute, 3, sizeof(glm::vec3), layout_.rows * row_bytes_);
}

}  // namespace kinescope
