#include "app/view/renderer.hpp"

#include <glm/gtc/matrix_transform.hpp>

#include <algorithm>

#include "app/view/palette.hpp"
#include "app/view/shaders.hpp"

namespace kinescope {
namespace {

Sphere sphere_around(const Bounds& bounds) {
  return {(bounds.low + bounds.high) / 2.0,
          static_cast<float>(std::max(glm::distance(bounds.low, bounds.high) / 2, 0.01)),
          static_cast<float>(bounds.high.z - bounds.low.z) / 2};
}

/// Whether a link, or the one that it is fixed to, has a joint that breaks a limit.
bool is_alarmed(const Preview& preview, int link) {
  const auto& links = preview.workspace().robot->tree.links;
  while (link > 0 && links[link].joint.type == JointType::fixed) link = links[link].parent;
  return preview.timed().violates(links[link].joint);
}

/// Whether a link or one above it is elsewhere at the goal than at the start.
bool moves(const Preview& preview, int link) {
  const Line& line = preview.timed().line;
  for (const auto& links = preview.workspace().robot->tree.links; link >= 0;
       link = links[link].parent) {
    const Joint& joint = links[link].joint;
    for (int k = joint.q_index; k < joint.q_index + joint.position_count(); ++k) {
      if (line.start[k] != line.goal[k]) return true;
    }
  }
  return false;
}

}  // namespace

Renderer::Renderer()
    : is_software_(gl::is_software()),
      lit_({shaders::mesh_vertex}, {shaders::light, shaders::lit}),
      ghost_({shaders::mesh_vertex}, {shaders::ghost}),
      flat_({shaders::mesh_vertex}, {shaders::flat}),
      ground_({shaders::ground_vertex}, {shaders::light, shaders::ground}),
      line_({shaders::line_vertex}, {shaders::flat}),
      shadow_map_(is_software_ ? 1024 : 2048) {}

void Renderer::follow(const Preview& preview) {
  if (std::exchange(revision_, preview.revision()) == preview.revision()) return;
  if (robot_ != preview.workspace().robot) {
    robot_ = preview.workspace().robot;
    meshes_.emplace(*robot_, is_software_ ? 0.004F : 0);
    floor_setup_.reset();
  }
  if (!poses_ || !poses_->suits(preview)) poses_.emplace(preview);
  measure(preview);
  shot_.reset();
}

void Renderer::measure(const Preview& preview) {
  const Tree tree = preview.workspace().tree();
  Bounds bounds;
  for (const double progress : {0.0, 0.4, 0.6, 1.0}) {
    meshes_->enclose(link_poses_at(tree, preview.configuration_at(progress)), bounds);
  }
  extent_ = bounds.empty() ? Sphere{} : sphere_around(bounds);

  // A robot that hangs below its origin gets the ground under its feet.
  if (std::exchange(floor_setup_, preview.workspace().setup) == preview.workspace().setup) return;
  const Bounds home = visual_bounds(*robot_, link_poses_at(tree, robot_->home));
  floor_ = std::min(0.0, (home.empty() ? bounds : home).low.z);
}

Sphere Renderer::extent_of_link(const Preview& preview, double progress, int link) const {
  const auto poses = link_poses_at(preview.workspace().tree(), preview.configuration_at(progress));
  Bounds bounds;
  meshes_->enclose(poses, bounds, link);
  if (!bounds.empty()) return sphere_around(bounds);
  const double* pose = &poses[16 * link];
  return {{pose[3], pose[7], pose[11]}, extent_.radius / 5, 0};
}

GLuint Renderer::draw(Preview& preview, const Shot& shot) {
  const bool is_still = std::exchange(shot_, shot) == shot;
  if (is_still && !is_draft_) return target_->texture();
  // Multisampling triples the time that a CPU takes, so there it waits until nothing moves.
  is_draft_ = is_software_ && !is_still;
  std::optional<RenderTarget>& target = is_draft_ ? draft_target_ : target_;
  if (!target || target->size() != shot.size) target.emplace(shot.size, is_draft_ ? 0 : 8);
  poses_->update(preview, shot.progress);

  glEnable(GL_DEPTH_TEST);
  glDepthFunc(GL_LEQUAL);
  if (shot.layers.shadows) draw_shadow_map();
  target->bind();
  glClearColor(palette::sky.r, palette::sky.g, palette::sky.b, 1);
  glClear(GL_COLOR_BUFFER_BIT | GL_DEPTH_BUFFER_BIT);
  draw_robot(preview, true);
  draw_ground();
  const int tool = preview.workspace().setup.tool;
  if (shot.layers.trail && moves(preview, tool)) draw_trail(preview);

  glEnable(GL_BLEND);
  glBlendFuncSeparate(GL_SRC_ALPHA, GL_ONE_MINUS_SRC_ALPHA, GL_ZERO, GL_ONE);
  draw_robot(preview, false);
  if (shot.layers.ghosts && shot.progress > 0) {
    draw_ghost(preview, PoseBuffer::start_row, palette::start);
  }
  if (shot.layers.ghosts && shot.progress < 1) {
    draw_ghost(preview, PoseBuffer::goal_row, palette::goal);
  }
  glDisable(GL_BLEND);

  glDisable(GL_DEPTH_TEST);
  if (shot.selected || shot.layers.trail) draw_axes(shot.selected.value_or(tool));
  target->resolve();
  return target->texture();
}

std::optional<int> Renderer::pick(glm::ivec2 pixel) {
  if (!shot_) return std::nullopt;
  const RenderTarget one_pixel({1, 1}, 0);
  const glm::vec2 centre(pixel.x + 0.5, shot_->size.y - pixel.y - 0.5);
  flat_.use();
  flat_.set(
      "view_projection",
      glm::pickMatrix(centre, glm::vec2(1), glm::ivec4(0, 0, shot_->size)) * view_projection());
  glEnable(GL_DEPTH_TEST);
  glClearColor(0, 0, 0, 0);
  glClear(GL_COLOR_BUFFER_BIT | GL_DEPTH_BUFFER_BIT);
  for (const auto& part : meshes_->parts()) {
    flat_.set("colour", glm::vec4(part.link % 256, part.link / 256, 0, 255) / 255.F);
    part.draw(*poses_, PoseBuffer::playhead_row);
  }
  const auto rgba = one_pixel.read().rgba;
  return rgba[3] == 0 ? std::nullopt : std::optional(rgba[0] + 256 * rgba[1]);
}

glm::mat4 Renderer::view_projection() const {
  return shot_->camera.view_projection(1.F * shot_->size.x / shot_->size.y, extent_);
}

/// From over the viewer's left shoulder, so that no side of the robot is the dark one.
glm::vec3 Renderer::light_direction() const {
  const float azimuth = shot_->camera.azimuth - 0.9F;
  return glm::normalize(glm::vec3(std::cos(azimuth), std::sin(azimuth), 1.7F));
}

glm::mat4 Renderer::light_projection() const {
  const float reach = 1.15F * extent_.radius;
  return glm::ortho(-reach, reach, -reach, reach, -reach, reach) *
         glm::lookAt(extent_.centre, extent_.centre - light_direction(), {0, 0, 1});
}

void Renderer::use(const gl::Program& program) const {
  program.use();
  program.set("view_projection", view_projection());
  program.set("eye", shot_->camera.eye());
  program.set("to_light", light_direction());
  program.set("light_projection", light_projection());
  program.set("shadow_map", 1);
  program.set("shadow_taps", !shot_->layers.shadows ? 0 : is_draft_ ? 1 : 20);
  program.set("scene_radius", extent_.radius);
}

void Renderer::draw_shadow_map() const {
  shadow_map_.bind();
  glClear(GL_DEPTH_BUFFER_BIT);
  flat_.use();
  flat_.set("view_projection", light_projection());
  for (const auto& part : meshes_->parts()) {
    if (part.colour.a > 0.5F) part.draw(*poses_, PoseBuffer::playhead_row);
  }
  glActiveTexture(GL_TEXTURE1);
  glBindTexture(GL_TEXTURE_2D, shadow_map_.texture());
  glActiveTexture(GL_TEXTURE0);
}

void Renderer::draw_robot(const Preview& preview, bool opaque) const {
  use(lit_);
  for (const auto& part : meshes_->parts()) {
    if ((part.colour.a == 1) != opaque || part.colour.a == 0) continue;
    glm::vec4 tint(0);
    if (part.link == shot_->selected) tint = {glm::vec3(palette::accent), 0.7F};
    if (is_alarmed(preview, part.link)) tint = {glm::vec3(palette::alarm), 0.85F};
    lit_.set("colour", part.colour);
    lit_.set("tint", tint);
    lit_.set("is_textured", part.texture != 0 ? 1 : 0);
    glBindTexture(GL_TEXTURE_2D, part.texture);
    part.draw(*poses_, PoseBuffer::playhead_row);
  }
}

void Renderer::draw_ground() const {
  if (shot_->camera.eye().z < floor_) return;
  use(ground_);
  ground_.set("centre", glm::vec3(extent_.centre.x, extent_.centre.y, floor_));
  ground_.set("sky", palette::sky);
  ground_.set("has_grid", shot_->layers.grid ? 1 : 0);
  ground_.set("spacing", std::pow(10.F, std::round(std::log10(extent_.radius / 6))));
  glBindVertexArray(ground_array_);
  glDrawArrays(GL_TRIANGLE_STRIP, 0, 4);
}

void Renderer::draw_ghost(const Preview& preview, size_t row, glm::vec4 colour) const {
  // Depth goes first, so that only the nearest surface tints each pixel.
  for (const gl::Program* program : {&flat_, &ghost_}) {
    const GLboolean paints = program == &ghost_ ? GL_TRUE : GL_FALSE;
    glColorMask(paints, paints, paints, paints);
    use(*program);
    program->set("colour", colour);
    for (const auto& part : meshes_->parts()) {
      if (part.colour.a > 0 && moves(preview, part.link)) part.draw(*poses_, row);
    }
  }
}

void Renderer::draw_trail(const Preview& preview) const {
  const int tool = preview.workspace().setup.tool;
  const glm::vec4 colour = preview.timed().violations.empty() ? palette::accent : palette::alarm;
  const auto draw_segments = [&](size_t first, size_t count, float width) {
    line_.set("half_width", glm::vec2(width * shot_->pixel_scale) / glm::vec2(shot_->size));
    poses_->feed(0, PoseBuffer::start_row + first, tool);
    poses_->feed(3, PoseBuffer::start_row + first + 1, tool);
    glDrawArraysInstanced(GL_TRIANGLE_STRIP, 0, 4, count);
  };
  use(line_);
  line_.set("colour", colour);
  line_.set("reach", glm::vec3(0));
  glBindVertexArray(line_array_);
  constexpr size_t segments = Preview::sample_count - 1;
  const size_t passed = std::min<size_t>(shot_->progress * segments, segments - 1);
  draw_segments(0, passed, 3.5F);
  draw_segments(passed, segments - passed, 1.5F);
}

void Renderer::draw_axes(int link) const {
  use(line_);
  line_.set("half_width", glm::vec2(2 * shot_->pixel_scale) / glm::vec2(shot_->size));
  glBindVertexArray(line_array_);
  poses_->feed(0, PoseBuffer::playhead_row, link);
  poses_->feed(3, PoseBuffer::playhead_row, link);
  for (int axis = 0; axis < 3; ++axis) {
    const glm::vec3 direction = glm::mat3(1)[axis];
    line_.set("reach", direction * shot_->camera.distance / 45.F);
    line_.set("colour", glm::vec4(0.35F + 0.6F * direction, 1));
    glDrawArrays(GL_TRIANGLE_STRIP, 0, 4);
  }
}

}  // namespace kinescope
