#pragma once

#include "app/view/exhibit_buffer.hpp"
#include "app/view/render_target.hpp"

namespace kinescope {

/// Colours a sighting's pair of pictures.
class PictureView {
 public:
  PictureView();

  /// A texture of one of the pair, which is redrawn only if it would differ. `window` holds the
  /// places, among the picture's pixels, of the texture's first corner and of its last.
  GLuint draw(const ExhibitBuffer& exhibits, size_t side, glm::vec4 window, glm::ivec2 size);

 private:
  struct Canvas {
    std::optional<RenderTarget> target;
    std::tuple<std::uint64_t, glm::vec4, glm::ivec2> drawn_for;
  };

  gl::Program program_;
  gl::VertexArray array_;
  std::array<Canvas, 2> canvases_;
};

}  // namespace kinescope
