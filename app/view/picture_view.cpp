#include "app/view/picture_view.hpp"

#include "app/view/shaders.hpp"

namespace kinescope {

PictureView::PictureView()
    : program_({shaders::layer_vertex}, {shaders::ramp, shaders::amount, shaders::picture}) {}

GLuint PictureView::draw(const ExhibitBuffer& exhibits, size_t side, glm::vec4 window,
                         glm::ivec2 size) {
  auto& [target, drawn_for] = canvases_[side];
  const std::tuple now(exhibits.revision(), window, size);
  if (std::exchange(drawn_for, now) == now) return target->texture();
  if (!target || target->size() != size) target.emplace(size, 0);

  const size_t exhibit = *exhibits.sighting()->pair[side];
  const sensor::Raster& raster = exhibits.sighting()->exhibits[exhibit].picture.raster;
  const auto& [offset, rows] = exhibits.slot(exhibit);
  const int pixels_covered = std::ceil(std::abs(window.z - window.x) / size.x);
  target->bind();
  program_.use();
  exhibits.lend_colours(exhibit, program_);
  program_.set("first", static_cast<int>(offset / sizeof(GLuint)));
  program_.set("channels", raster.channels);
  program_.set("is_planar", raster.is_planar ? 1 : 0);
  program_.set("row_step", rows.step);
  program_.set("size", glm::vec2(raster.width, raster.height));
  program_.set("window", window);
  program_.set("taps", std::clamp(pixels_covered, 1, gl::is_software() ? 1 : 3));
  exhibits.buffer().bind_as_texture(GL_R32UI);
  glBindVertexArray(array_);
  glDrawArrays(GL_TRIANGLE_STRIP, 0, 4);
  return target->texture();
}

}  // namespace kinescope
