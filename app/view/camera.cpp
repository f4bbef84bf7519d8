#include "app/view/camera.hpp"

#include <glm/gtc/matrix_transform.hpp>

#include <algorithm>

namespace kinescope {

constexpr float field_of_view = 0.55F;

void Camera::orbit(glm::vec2 drag) {
  constexpr float radians_a_height = 3.5F;
  constexpr float steepest = 1.55F;
  azimuth -= radians_a_height * drag.x;
  elevation = std::clamp(elevation + radians_a_height * drag.y, -steepest, steepest);
}

void Camera::pan(glm::vec2 drag) { target -= shift_at(target, drag); }

glm::vec3 Camera::shift_at(glm::vec3 point, glm::vec2 drag) const {
  const float height = -2 * (view() * glm::vec4(point, 1)).z * std::tan(field_of_view / 2);
  return glm::vec3(drag.x, -drag.y, 0) * height * glm::mat3(view());
}

void Camera::zoom(float wheel_steps) {
  distance = std::clamp(distance * std::pow(0.88F, wheel_steps), 1e-3F, 1e7F);
}

void Camera::frame(const Sphere& sphere, float aspect) {
  target = sphere.centre;
  // Only a tall, thin robot fills the sphere around its box.
  const float half_view =
      std::max({0.88F * sphere.radius, 1.25F * sphere.half_height, sphere.radius / aspect});
  distance = half_view / std::tan(field_of_view / 2);
}

glm::vec3 Camera::eye() const {
  const glm::vec2 level = glm::vec2(std::cos(azimuth), std::sin(azimuth)) * std::cos(elevation);
  return target + distance * glm::vec3(level, std::sin(elevation));
}

float Camera::focal_length() { return 0.5F / std::tan(field_of_view / 2); }

glm::mat4 Camera::view() const { return glm::lookAt(eye(), target, {0, 0, 1}); }

glm::mat4 Camera::view_projection(float aspect, const Sphere& scene) const {
  const float far = glm::distance(eye(), scene.centre) + 20 * scene.radius;
  return glm::perspective(field_of_view, aspect, std::min(distance, far) / 50, far) * view();
}

}  // namespace kinescope
