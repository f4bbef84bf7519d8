#include "app/view/scatter_view.hpp"

#include "app/view/palette.hpp"
#include "app/view/shaders.hpp"

namespace kinescope {

ScatterView::ScatterView()
    : program_({shaders::ramp, shaders::scatter_vertex}, {shaders::scatter}) {}

void ScatterView::use(const Scatter& scatter, const glm::mat4& view_projection, glm::vec4 cut,
                      float opacity) {
  const size_t row_bytes = scatter.width() * sizeof(float);
  if (std::exchange(revision_, scatter.revision()) != scatter.revision()) {
    const size_t bytes = scatter.count() * row_bytes;
    const Device device = scatter.stream().device();
    const std::tuple room(bytes, device, device == Device::cuda ? selected_gpu().index : 0);
    if (std::exchange(room_, room) != room) points_.emplace(bytes, device);
    points_->write(bytes, scatter.stream(), [&](std::byte* first) {
      scatter.queue_points(reinterpret_cast<float*>(first), scatter.count());
    });
  }
  program_.use();
  program_.set("view_projection", view_projection);
  program_.set("ramp", palette::ramp_matrix());
  program_.set("range", glm::vec2(scatter.range.low, scatter.range.high));
  program_.set("cut", cut);
  program_.set("opacity", opacity);
  glBindVertexArray(array_);
  glBindBuffer(GL_ARRAY_BUFFER, points_->name());
  gl::feed_attribute(0, 3, row_bytes, 0);
}

void ScatterView::draw(const Fan& fan, const glm::mat4& view_projection) {
  use(fan, view_projection, glm::vec4(0), 0.6F);
  for (size_t trail = 0; trail < Fan::trails; ++trail) {
    glVertexAttrib1f(1, fan.costs()[trail]);
    glDrawArrays(GL_LINE_STRIP, trail * Fan::samples, Fan::samples);
  }
}

void ScatterView::draw(const ReachCloud& cloud, const glm::mat4& view_projection, glm::vec3 eye,
                       float pixel_scale) {
  const glm::vec3 centre = (cloud.bounds.low + cloud.bounds.high) / 2.0;
  const glm::vec3 size = cloud.bounds.high - cloud.bounds.low;
  // A flat cloud hides nothing.
  const bool is_solid = std::min({size.x, size.y, size.z}) > 0.05F * glm::length(size);
  const glm::vec3 outward = is_solid ? glm::normalize(eye - centre) : glm::vec3(0);
  use(cloud, view_projection, {outward, -glm::dot(outward, centre)}, 0.85F);
  gl::feed_attribute(1, 1, sizeof(glm::vec4), sizeof(glm::vec3));
  glPointSize(pixel_scale * (cloud.count() > 100'000 ? 1.5F : 2));
  glDrawArrays(GL_POINTS, 0, cloud.count());
}

}  // namespace kinescope
