#pragma once

#include <optional>

#include "app/view/shared_buffer.hpp"
#include "engine/motion/fan.hpp"
#include "engine/motion/reach_cloud.hpp"

namespace kinescope {

/// Draws a fan's trails or a cloud's points, which their kernels write into OpenGL's buffer.
class ScatterView {
 public:
  ScatterView();

  void draw(const Fan& fan, const glm::mat4& view_projection);
  /// Without the half that is nearer the eye, so that the robot and the inside show.
  void draw(const ReachCloud& cloud, const glm::mat4& view_projection, glm::vec3 eye,
            float pixel_scale);

 private:
  void use(const Scatter& scatter, const glm::mat4& view_projection, glm::vec4 cut, float opacity);

  gl::Program program_;
  gl::VertexArray array_;
  std::optional<SharedBuffer> points_;
  std::tuple<size_t, Device, int> room_;
  std::uint64_t revision_ = 0;
};

}  // namespace kinescope
