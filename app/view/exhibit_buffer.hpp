#pragma once

#include "app/view/shared_buffer.hpp"
#include "engine/studies/observer.hpp"
#include "engine/studies/picture_parts.hpp"

namespace kinescope {

/// A sighting's pictures in one OpenGL buffer, copied there in one mapping.
class ExhibitBuffer {
 public:
  /// Where an exhibit is. One that is too large has lost some of its rows.
  struct Slot {
    size_t offset;
    ThinnedRows rows;
  };

  /// Copies them if they are new. Null lets go of everything.
  void follow(const std::shared_ptr<const Sighting>& sighting);

  /// Null if there is none. The rest need one.
  const Sighting* sighting() const { return sighting_.get(); }
  /// Differs for each sighting.
  std::uint64_t revision() const { return revision_; }
  const Slot& slot(size_t exhibit) const { return slots_[exhibit]; }
  const SharedBuffer& buffer() const { return *buffer_; }
  /// Sets the uniforms of shaders/amount.glsl and of its ramp.
  void lend_colours(size_t exhibit, const gl::Program& program) const;
  /// From the picture itself, by column and row.
  glm::vec4 read(size_t exhibit, glm::ivec2 place) const;

 private:
  std::shared_ptr<const Sighting> sighting_;  ///< It must outlast the copy.
  std::uint64_t revision_ = 0;
  std::vector<Slot> slots_;
  std::optional<SharedBuffer> buffer_;
  size_t room_ = 0;
  std::optional<Stream> stream_;  ///< Last, as it waits for the copy when it goes.
};

}  // namespace kinescope
