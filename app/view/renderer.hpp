#pragma once

#include <optional>

#include "app/view/camera.hpp"
#include "app/view/crowd_view.hpp"
#include "app/view/field_view.hpp"
#include "app/view/render_target.hpp"
#include "app/view/scan_view.hpp"
#include "app/view/scatter_view.hpp"
#include "app/view/scene_view.hpp"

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
  Emphasis emphasis;
  Layers layers;
  std::vector<double> waypoint;  ///< The one that is being edited, which gets a ghost.
  /// If there are any, where a live controller has the robot and its goal. They replace the move's.
  std::vector<double> driven, driven_goal;
  std::shared_ptr<const Fan> fan;
  std::shared_ptr<const ReachCloud> reach;
  std::shared_ptr<FieldPicture> field;
  const ExhibitBuffer* scans = nullptr;      ///< Only while it has clouds.
  std::array<std::uint64_t, 4> revisions{};  ///< Of those four.
  Instant simulated;  ///< If it has a moment, that is drawn in place of the move.
  bool has_cloud = false;
  bool is_side_by_side = false;

  bool operator==(const Shot&) const = default;
};

Sphere sphere_around(const Bounds& bounds);

/// Where a pixel shows a link, or else one of the scene's objects.
struct Hit {
  std::optional<int> link;
  size_t object = 0;
  glm::vec3 point;
};

/// Draws a preview, or a simulation of it, in 3D.
class Renderer {
 public:
  Renderer();

  /// Takes up a new robot or an edit. Call it before the others.
  void follow(const Preview& preview);
  /// A texture of the picture, which is redrawn only if it would differ.
  GLuint draw(Preview& preview, const Shot& shot);
  /// The picture at its best, on the host.
  Image photograph(Preview& preview, const Shot& shot);
  /// For a pixel of the last picture, counted from its top left.
  std::optional<Hit> pick(glm::ivec2 pixel);
  /// Of the last picture.
  glm::mat4 view_projection() const;

  /// Holds the whole move.
  const Sphere& extent() const { return extent_; }
  /// Holds the move and the obstacles that are near it.
  const Bounds& surroundings() const { return surroundings_; }
  /// Holds where a simulated robot is, and where it is likely to go.
  Sphere extent_of(const Moment& moment) const;
  Sphere extent_of_link(std::span<const double> link_poses, int link) const;
  DrawPath path() const { return poses().path(); }
  /// How many of an ensemble's robots the last picture had.
  size_t robots_drawn() const { return crowd_.drawn(); }

 private:
  void measure(const Preview& preview);
  bool is_simulated() const { return shot_ && shot_->simulated.moment; }
  const PoseBuffer& poses() const { return is_simulated() ? crowd_.poses() : *poses_; }
  std::vector<double> configuration(const Preview& preview) const;
  void place(Preview& preview);
  void place_scene(const Preview& preview);
  void draw_solids(SolidView::Layer layer) const;
  void draw_scans();
  void draw_move(const Preview& preview);
  void draw_simulation(const Preview& preview, const RenderTarget& target);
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
  /// A preview's revision, and the configurations that come before its samples.
  std::pair<std::uint64_t, std::vector<double>> posed_for_;
  CrowdView crowd_;
  ScatterView fan_;
  ScatterView reach_;
  SolidView solids_;
  std::optional<FieldView> field_;  ///< Its shaders wait until they are wanted.
  std::optional<ScanView> scans_;   ///< So do these.
  Sphere extent_;
  Bounds surroundings_;
  Sphere lit_extent_;   ///< What casts shadows.
  Sphere wide_extent_;  ///< What the ground lies under.
  float spacing_ = 0;   ///< Of robots that stand side by side.
  float floor_ = 0;     ///< Under the robot.
  float scene_floor_ = 0;
  std::optional<Setup> floor_setup_;
  std::uint64_t revision_ = 0;
  std::optional<Shot> shot_;
};

}  // namespace kinescope
