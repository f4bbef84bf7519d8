#include "app/view/field_view.hpp"

#include <glm/gtc/type_ptr.hpp>

#include "app/view/palette.hpp"
#include "app/view/shaders.hpp"

namespace kinescope {
namespace {

glm::vec3 point_of(const std::vector<double>& numbers) { return glm::make_vec3(numbers.data()); }

}  // namespace

FieldView::FieldView()
    : heat_({shaders::heat_vertex}, {shaders::ramp, shaders::potential, shaders::heat}),
      arrows_({shaders::arrow_vertex}, {shaders::flat}),
      particles_({shaders::ramp, shaders::potential, shaders::particle_vertex},
                 {shaders::scatter}) {}

void FieldView::draw(const std::shared_ptr<FieldPicture>& picture, const glm::mat4& view_projection,
                     glm::vec3 eye, float pixel_scale) {
  if (std::exchange(picture_, picture).lock() != picture)
    floats_.emplace(picture->places().end * sizeof(float), picture->stream().device());
  if (const size_t stale = picture->stale_floats(); stale > 0) {
    floats_->write(stale * sizeof(float), picture->stream(),
                   [&](std::byte* first) { picture->queue(reinterpret_cast<float*>(first)); });
  }
  const auto use = [&](const gl::Program& program, GLuint array) {
    program.use();
    program.set("view_projection", view_projection);
    program.set("ramp", palette::ramp_matrix());
    program.set("highest", static_cast<float>(picture->highest()));
    glBindVertexArray(array);
    glBindBuffer(GL_ARRAY_BUFFER, floats_->name());
  };
  glDepthMask(GL_FALSE);
  if (picture->look().has_heat_map) {
    use(heat_, heat_array_);
    draw_heat_map(*picture);
  }
  if (picture->look().has_particles) {
    use(particles_, particles_array_);
    draw_particles(*picture, pixel_scale);
  }
  if (picture->look().has_arrows) {
    use(arrows_, arrows_array_);
    draw_arrows(*picture, eye);
  }
  glDepthMask(GL_TRUE);
}

void FieldView::draw_heat_map(const FieldPicture& picture) const {
  heat_.set("corner", point_of(picture.sheet().corner));
  heat_.set("across", point_of(picture.sheet().across));
  heat_.set("up", point_of(picture.sheet().up));
  heat_.set("first", static_cast<int>(picture.places().potentials));
  heat_.set("side", static_cast<int>(picture.heat_side()));
  floats_->bind_as_texture(GL_R32F);
  glDrawArrays(GL_TRIANGLE_STRIP, 0, 4);
}

void FieldView::draw_arrows(const FieldPicture& picture, glm::vec3 eye) const {
  constexpr size_t side = FieldPicture::arrows_side;
  const float shortest = std::min(glm::length(point_of(picture.sheet().across)),
                                  glm::length(point_of(picture.sheet().up)));
  arrows_.set("eye", eye);
  arrows_.set("size", 0.8F * shortest / side);
  arrows_.set("colour", glm::vec4(1, 1, 1, 0.85F));
  const FieldPicture::Places places = picture.places();
  gl::feed_attribute(0, 3, sizeof(glm::vec3), places.arrow_positions * sizeof(float), true);
  gl::feed_attribute(1, 3, sizeof(glm::vec3), places.arrow_gradients * sizeof(float), true);
  glDrawArraysInstanced(GL_TRIANGLES, 0, 9, side * side);
}

void FieldView::draw_particles(const FieldPicture& picture, float pixel_scale) const {
  // A hundred thousand would otherwise be a fog.
  const bool are_many = picture.particle_count() > 20'000;
  particles_.set("inside", static_cast<float>(potential_inside));
  particles_.set("opacity", are_many ? 0.3F : 0.6F);
  gl::feed_attribute(0, 4, sizeof(glm::vec4), 0);
  glPointSize(pixel_scale * (are_many ? 1 : 1.5F));
  glDrawArrays(GL_POINTS, 0, picture.particle_count());
}

}  // namespace kinescope
