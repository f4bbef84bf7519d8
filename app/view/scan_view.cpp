#include "app/view/scan_view.hpp"

#include "app/view/exhibit_buffer.hpp"
#include "app/view/shaders.hpp"

namespace kinescope {

ScanView::ScanView()
    : program_({shaders::ramp, shaders::amount, shaders::scan_vertex}, {shaders::scatter}),
      most_points_(gl::is_software() ? 1 << 18 : 1 << 20) {}

void ScanView::draw(const ExhibitBuffer& exhibits, const glm::mat4& view_projection, glm::vec3 eye,
                    float pixel_scale) const {
  program_.use();
  program_.set("view_projection", view_projection);
  program_.set("eye", eye);
  glPointSize(2 * pixel_scale);
  glBindVertexArray(array_);
  glBindBuffer(GL_ARRAY_BUFFER, exhibits.buffer().name());
  for (const size_t cloud : exhibits.sighting()->clouds) {
    const auto& [offset, rows] = exhibits.slot(cloud);
    const size_t count = rows.raster.pixels();
    const size_t step = 1 + (count - 1) / most_points_;
    exhibits.lend_colours(cloud, program_);
    gl::feed_attribute(0, 4, step * sizeof(glm::vec4), offset);
    glDrawArrays(GL_POINTS, 0, count / step);
  }
}

}  // namespace kinescope
