#pragma once

#include <optional>

#include "app/view/camera.hpp"
#include "app/view/render_target.hpp"
#include "app/view/robot_meshes.hpp"

namespace kinescope {

struct Layers {
  bool ghosts = true;
  bool trail = true;
  bool grid = true;
  bool shadows = true;

  bool operator==(const Layers&) const = default;
};

/// With a preview, all that decides the picture.
struct Shot {
  Camera camera;
  glm::ivec2 size{1};
  float pixel_scale = 1;  ///< Pixels to a point, for lines' widths.
  double progress = 0;
  std::optional<int> selected;
  Layers layers;

  bool operator==(const Shot&) const = default;
};

/// Draws a preview in 3D.
class Renderer {
 public:
  Renderer();

  /// Takes up a new robot or an edit. Call it before the others.
  void follow(const Preview& preview);
  /// A texture of the picture, which is redrawn only if it would differ.
  GLuint draw(Preview& preview, const Shot& shot);
  /// The link at a pixel of the last picture, counted from its top left.
  std::optional<int> pick(glm::ivec2 pixel);

  /// Holds the whole move.
  const Sphere& extent() const { return extent_; }
  Sphere extent_of_link(const Preview& preview, double progress, int link) const;
  DrawPath path() const { return poses_->path(); }

 private:
  void measure(const Preview& preview);
  glm::mat4 view_projection() const;
  glm::vec3 light_direction() const;
  glm::mat4 light_projection() const;
  void use(const gl::Program& program) const;
  void draw_shadow_map() const;
  void draw_robot(const Preview& preview, bool opaque) const;
  void draw_ground() const;
  void draw_ghost(const Preview& preview, size_t row, glm::vec4 colour) const;
  void draw_trail(const Preview& preview) const;
  void draw_axes(int link) const;

  bool is_software_;
  gl::Program lit_;
  gl::Program ghost_;
  gl::Program flat_;
  gl::Program ground_;
  gl::Program line_;
  gl::VertexArray ground_array_;
  gl::VertexArray line_array_;
  ShadowMap shadow_map_;
  std::optional<RenderTarget> target_;
  std::optional<RenderTarget> draft_target_;
  bool is_draft_ = false;

  std::shared_ptr<const Robot> robot_;
  std::optional<RobotMeshes> meshes_;
  std::optional<PoseBuffer> poses_;
  Sphere extent_;
  float floor_ = 0;
  std::optional<Setup> floor_setup_;
  std::uint64_t revision_ = 0;
  std::optional<Shot> shot_;
};

}  // namespace kinescope
