#pragma once

#include <optional>

#include "app/view/render_target.hpp"
#include "app/view/robot_meshes.hpp"
#include "engine/simulation/live_simulation.hpp"

namespace kinescope {

/// Draws an ensemble: as many robots as there is time for, and every robot's tool as a point.
class CrowdView {
 public:
  CrowdView();

  /// Runs the kernels that place it. `own` is the robot's meshes, for one that has no coarse ones.
  void show(const Instant& instant, const RobotMeshes& own);
  /// Lets go of the ensemble.
  void clear();

  /// The first row is the first robot's.
  const PoseBuffer& poses() const { return *poses_; }
  size_t drawn() const { return poses_ ? poses_->layout().rows : 0; }

  /// All but the first. With a spacing, they stand on a grid around it.
  void draw_robots(const RobotMeshes& own, const glm::mat4& view_projection, glm::vec3 to_light,
                   float spacing) const;
  /// The same with no spacing, over what `target` holds.
  void draw_heap(const RobotMeshes& own, const glm::mat4& view_projection, glm::vec3 to_light,
                 const RenderTarget& target);
  void draw_cloud(const glm::mat4& view_projection, float pixel_scale) const;

 private:
  bool is_software_ = gl::is_software();
  gl::Program robots_;
  gl::Program cloud_;
  gl::Program layer_program_;
  gl::VertexArray cloud_array_;
  gl::VertexArray layer_array_;
  std::optional<RenderTarget> layer_;
  std::optional<RobotMeshes> coarse_;
  std::optional<PoseBuffer> poses_;
  Instant shown_;
};

}  // namespace kinescope
