#include "app/view/pose_buffer.hpp"

namespace kinescope {
namespace {

constexpr size_t row_count = PoseBuffer::goal_row + 1;

size_t row_bytes_of(const Preview& preview) {
  return preview.workspace().robot->tree.links.size() * sizeof(glm::mat4);
}

}  // namespace

PoseBuffer::PoseBuffer(const Preview& preview)
    : row_bytes_(row_bytes_of(preview)),
      device_(preview.stream().device()),
      gpu_(device_ == Device::cuda ? selected_gpu().index : 0),
      buffer_(row_count * row_bytes_, device_) {}

bool PoseBuffer::suits(const Preview& preview) const {
  return row_bytes_ == row_bytes_of(preview) && device_ == preview.stream().device() &&
         (device_ == Device::cpu || gpu_ == selected_gpu().index);
}

void PoseBuffer::update(Preview& preview, double progress) {
  const bool is_edited = revision_ != preview.revision();
  if (!is_edited && progress == progress_) return;
  buffer_.write((is_edited ? row_count : 1) * row_bytes_, preview.stream(), [&](std::byte* rows) {
    preview.queue_poses_at(progress, reinterpret_cast<float*>(rows));
    if (is_edited) preview.queue_sample_poses(reinterpret_cast<float*>(rows + row_bytes_));
  });
  revision_ = preview.revision();
  progress_ = progress;
}

void PoseBuffer::feed(GLuint first_attribute, size_t row, int link) const {
  glBindBuffer(GL_ARRAY_BUFFER, buffer_.name());
  const size_t matrix = row * row_bytes_ + link * sizeof(glm::mat4);
  for (GLuint k = 0; k < 3; ++k) {
    gl::feed_attribute(first_attribute + k, 4, row_bytes_, matrix + k * sizeof(glm::vec4), true);
  }
}

}  // namespace kinescope
