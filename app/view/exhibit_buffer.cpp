#include "app/view/exhibit_buffer.hpp"

#include "app/view/palette.hpp"

namespace kinescope {
namespace {

/// The pair comes first, and a shader must reach both of them as texels.
size_t most_bytes_each() {
  constexpr size_t worth_copying = 128 << 20;
  GLint texels = 0;
  glGetIntegerv(GL_MAX_TEXTURE_BUFFER_SIZE, &texels);
  return std::min(worth_copying, texels * sizeof(GLuint) / 2);
}

}  // namespace

void ExhibitBuffer::follow(const std::shared_ptr<const Sighting>& sighting) {
  if (sighting == sighting_) return;
  if (stream_) stream_->synchronize();
  sighting_ = sighting;
  ++revision_;
  slots_.clear();
  if (!sighting || (stream_ && stream_->device() != sighting->device)) {
    buffer_.reset();
    stream_.reset();
    room_ = 0;
  }
  if (!sighting || sighting->exhibits.empty()) return;

  const std::vector<Exhibit>& exhibits = sighting->exhibits;
  const size_t most_bytes = most_bytes_each();
  size_t bytes = 0;
  for (const Exhibit& exhibit : exhibits) {
    constexpr size_t alignment = sizeof(glm::vec4);
    slots_.push_back({bytes, {exhibit.picture.raster, most_bytes}});
    bytes += (slots_.back().rows.raster.bytes() + alignment - 1) / alignment * alignment;
  }
  if (!stream_) {
    stream_.emplace(sighting->device,
                    StreamOptions{.name = "pictures", .is_urgent = true, .waits_at_end = true});
  }
  // With some to spare, as a dragged size asks for a little more at every frame.
  if (bytes > room_ || bytes < room_ / 8) {
    room_ = bytes + bytes / 4;
    buffer_.emplace(room_, sighting->device);
  }
  buffer_->write(bytes, *stream_, [&](std::byte* first) {
    for (size_t i = 0; i < exhibits.size(); ++i)
      slots_[i].rows.copy(*stream_, exhibits[i].picture, first + slots_[i].offset);
  });
}

void ExhibitBuffer::lend_colours(size_t exhibit, const gl::Program& program) const {
  const Exhibit& shown = sighting_->exhibits[exhibit];
  glm::mat4 pose(shown.pose.rotation);
  pose[3] = glm::vec4(shown.pose.translation, 1);
  program.set("ramp", palette::ramp_matrix());
  program.set("amount", static_cast<int>(shown.amount));
  program.set("limits", glm::vec2(shown.limits.low, shown.limits.high));
  program.set("pose", pose);
}

glm::vec4 ExhibitBuffer::read(size_t exhibit, glm::ivec2 place) const {
  return read_pixel(*stream_, sighting_->exhibits[exhibit].picture, place);
}

}  // namespace kinescope
