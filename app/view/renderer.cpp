#include "app/view/renderer.hpp"

#include <glm/gtc/matrix_transform.hpp>

#include <algorithm>

#include "app/view/palette.hpp"
#include "app/view/shaders.hpp"

namespace kinescope {
namespace {

/// The rows of a move's poses. One for each of the preview's samples begins at the start's.
enum Row : size_t { playhead_row, goal_row, waypoint_row, start_row };

/// Whether a link, or the one that it is fixed to, has a joint that breaks a limit.
bool is_alarmed(const Preview& preview, int link) {
  const Tree& tree = preview.workspace().robot->tree;
  return preview.timed().violates(tree.links[mover_of(tree, link)].joint);
}

/// Whether a link's joint, or one above it, changes along the way.
bool moves(const Preview& preview, int link) {
  if (preview.timed().dead_end) return true;
  const Curves& curves = preview.curves();
  for (const auto& links = preview.workspace().robot->tree.links; link >= 0;
       link = links[link].parent) {
    const Joint& joint = links[link].joint;
    for (int k = joint.q_index; k < joint.q_index + joint.position_count(); ++k) {
      const auto [low, high] = curves.q.extremes(k);
      if (high - low > 1e-12) return true;
    }
  }
  return false;
}

}  // namespace

Sphere sphere_around(const Bounds& bounds) {
  return {(bounds.low + bounds.high) / 2.0,
          static_cast<float>(std::max(glm::distance(bounds.low, bounds.high) / 2, 0.01)),
          static_cast<float>(bounds.high.z - bounds.low.z) / 2};
}

Renderer::Renderer()
    : is_software_(gl::is_software()),
      lit_({shaders::mesh_vertex}, {shaders::light, shaders::shade, shaders::lit}),
      ghost_({shaders::mesh_vertex}, {shaders::ghost}),
      flat_({shaders::mesh_vertex}, {shaders::flat}),
      ground_({shaders::ground_vertex}, {shaders::light, shaders::ground}),
      line_({shaders::poses, shaders::line_vertex}, {shaders::flat}),
      shadow_map_(is_software_ ? 1024 : 2048) {}

void Renderer::follow(const Preview& preview) {
  if (std::exchange(revision_, preview.revision()) == preview.revision()) return;
  if (robot_ != preview.workspace().robot) {
    robot_ = preview.workspace().robot;
    meshes_.emplace(*robot_, is_software_ ? 0.004F : 0);
    floor_setup_.reset();
  }
  const PoseBuffer::Layout layout{robot_->tree.links.size(), start_row + preview.samples().count, 0,
                                  preview.stream().device()};
  if (!poses_ || poses_->layout() != layout) poses_.emplace(layout);
  measure(preview);
  shot_.reset();
}

void Renderer::measure(const Preview& preview) {
  const Tree tree = preview.workspace().tree();
  Bounds bounds;
  const bool is_short = preview.timed().arrivals.size() == 2;
  for (const double progress : is_short ? std::vector{0.0, 0.4, 0.6, 1.0} : even_times(0, 1, 13))
    meshes_->enclose(link_poses_at(tree, preview.configuration_at(progress)), bounds);
  extent_ = bounds.empty() ? Sphere{} : sphere_around(bounds);

  // A room's far walls would make the robot small, and its shadow coarse.
  const glm::dvec3 centre = extent_.centre;
  const double near = 2 * extent_.radius;
  const Bounds obstacles = obstacle_bounds(preview.workspace().scene);
  surroundings_ = bounds.empty() ? Bounds{centre - 0.5, centre + 0.5} : bounds;
  scene_floor_ = obstacles.empty() ? 0 : obstacles.low.z;
  if (!obstacles.empty()) {
    for (const glm::dvec3& corner : {obstacles.low, obstacles.high})
      surroundings_.include(glm::clamp(corner, centre - near, centre + near));
  }

  // A robot that hangs below its origin gets the ground under its feet.
  if (std::exchange(floor_setup_, preview.workspace().setup) == preview.workspace().setup) return;
  const Bounds home = visual_bounds(*robot_, link_poses_at(tree, robot_->home));
  floor_ = std::min(0.0, (home.empty() ? bounds : home).low.z);
}

Sphere Renderer::extent_of_link(std::span<const double> link_poses, int link) const {
  Bounds bounds;
  meshes_->enclose(link_poses, bounds, link);
  if (!bounds.empty()) return sphere_around(bounds);
  return {placement_in(link_poses, link).translation, extent_.radius / 5, 0};
}

Sphere Renderer::extent_of(const Moment& moment) const {
  const Scenario& scenario = *moment.scenario;
  const std::vector<double> link_poses = link_poses_at(scenario.tree, moment.first.q);
  Bounds bounds;
  meshes_->enclose(link_poses, bounds);
  if (bounds.empty()) return extent_;
  if (!scenario.form.contacts.empty() && bounds.low.z < 3 * extent_.radius) bounds.low.z = 0;
  if (scenario.tree.floats()) return sphere_around(bounds);
  for (const std::vector<double>* q : {&scenario.start, &scenario.controls.goal, &robot_->home}) {
    meshes_->enclose(link_poses_at(scenario.tree, *q), bounds);
  }
  return sphere_around(bounds);
}

std::vector<double> Renderer::configuration(const Preview& preview) const {
  return shot_->driven.empty() ? preview.configuration_at(shot_->progress) : shot_->driven;
}

void Renderer::place(Preview& preview) {
  lit_extent_ = wide_extent_ = sphere_around(surroundings_);
  if (is_simulated()) {
    crowd_.show(shot_->simulated, *meshes_);
    lit_extent_ = wide_extent_ = extent_of(*shot_->simulated.moment);
    spacing_ = shot_->is_side_by_side ? 2 * extent_.radius : 0;
    wide_extent_.radius =
        std::max(1.3F * extent_.radius, spacing_ * std::sqrt(1.F * crowd_.drawn()) / 5);
    return;
  }
  crowd_.clear();
  std::vector<double> q = configuration(preview);
  const std::vector<double>& goal =
      shot_->driven.empty() ? preview.timed().goal : shot_->driven_goal;
  std::ranges::copy(goal, std::back_inserter(q));
  std::ranges::copy(shot_->waypoint.empty() ? goal : shot_->waypoint, std::back_inserter(q));
  const auto before = std::exchange(posed_for_, {preview.revision(), q});
  const bool is_edited = before.first != preview.revision();
  if (before == posed_for_) return;
  poses_->write(is_edited ? poses_->layout().rows : start_row, preview.stream(),
                [&](const auto& row) {
                  preview.queue_poses_of(q, start_row, row(playhead_row));
                  if (is_edited) preview.queue_sample_poses(row(start_row));
                });
}

void Renderer::place_scene(const Preview& preview) {
  const TimedMove& timed = preview.timed();
  const Scene& scene = timed.scene_at(is_simulated() ? 0 : shot_->progress * timed.duration());
  std::vector<double> link_poses;
  if (rides_on_links(scene, shot_->emphasis)) {
    const Moment* moment = shot_->simulated.moment.get();
    link_poses = moment != nullptr
                     ? link_poses_at(moment->scenario->tree, moment->first.q)
                     : link_poses_at(preview.kernels().tree(), configuration(preview));
  }
  solids_.clear(is_draft_);
  show_scene(solids_, scene, shot_->emphasis, link_poses, extent_, robot_->tree.links.size());
}

void Renderer::draw_solids(SolidView::Layer layer) const {
  solids_.draw(layer, std::bind_front(&Renderer::use, this), Camera::focal_length() * shot_->size.y,
               shot_->pixel_scale);
}

GLuint Renderer::draw(Preview& preview, const Shot& shot) {
  const bool is_still = std::exchange(shot_, shot) == shot;
  if (is_still && !is_draft_) return target_->texture();
  // Multisampling triples the time that a CPU takes, so there it waits until nothing moves.
  is_draft_ = is_software_ && !is_still;
  std::optional<RenderTarget>& target = is_draft_ ? draft_target_ : target_;
  if (!target || target->size() != shot.size) target.emplace(shot.size, is_draft_ ? 0 : 4);
  place(preview);
  place_scene(preview);

  glEnable(GL_DEPTH_TEST);
  glDepthFunc(GL_LEQUAL);
  if (shot.layers.shadows) draw_shadow_map();
  target->bind();
  glClearColor(palette::sky.r, palette::sky.g, palette::sky.b, 1);
  glClear(GL_COLOR_BUFFER_BIT | GL_DEPTH_BUFFER_BIT);
  glBlendFuncSeparate(GL_SRC_ALPHA, GL_ONE_MINUS_SRC_ALPHA, GL_ZERO, GL_ONE);
  is_simulated() ? draw_simulation(preview, *target) : draw_move(preview);
  glDisable(GL_BLEND);

  glDisable(GL_DEPTH_TEST);
  if (shot.selected || shot.layers.trail)
    draw_axes(shot.selected.value_or(preview.workspace().setup.tool));
  target->resolve();
  return target->texture();
}

Image Renderer::photograph(Preview& preview, const Shot& shot) {
  // As if a draft of it had just been drawn.
  shot_ = shot;
  is_draft_ = true;
  draw(preview, shot);
  return target_->read();
}

void Renderer::draw_scans() {
  if (shot_->scans == nullptr) return;
  (scans_ ? *scans_ : scans_.emplace())
      .draw(*shot_->scans, view_projection(), shot_->camera.eye(), shot_->pixel_scale);
}

void Renderer::draw_move(const Preview& preview) {
  draw_robot(preview, true);
  draw_solids(SolidView::Layer::opaque);
  draw_ground();
  draw_scans();
  if (shot_->layers.trail && moves(preview, preview.workspace().setup.tool)) draw_trail(preview);

  glEnable(GL_BLEND);
  if (shot_->fan) fan_.draw(*shot_->fan, view_projection());
  if (shot_->reach)
    reach_.draw(*shot_->reach, view_projection(), shot_->camera.eye(), shot_->pixel_scale);
  draw_robot(preview, false);
  draw_solids(SolidView::Layer::clear);
  draw_solids(SolidView::Layer::cover);
  if (shot_->field) {
    (field_ ? *field_ : field_.emplace())
        .draw(shot_->field, view_projection(), shot_->camera.eye(), shot_->pixel_scale);
  }
  // They would be lost among particles or a scan's points, or taken for spheres.
  if (!shot_->layers.ghosts || shot_->field || shot_->scans != nullptr || shot_->emphasis.spheres)
    return;
  const TimedMove& timed = preview.timed();
  if (shot_->progress > 0) draw_ghost(preview, start_row, palette::start);
  if (shot_->progress < 1 || timed.dead_end) draw_ghost(preview, goal_row, palette::goal);
  if (!shot_->waypoint.empty()) draw_ghost(preview, waypoint_row, palette::waypoint);
}

void Renderer::draw_simulation(const Preview& preview, const RenderTarget& target) {
  if (spacing_ > 0) crowd_.draw_robots(*meshes_, view_projection(), light_direction(), spacing_);
  draw_ground();
  // Under the first robot, which would be lost among them.
  if (spacing_ == 0 && crowd_.drawn() > 1)
    crowd_.draw_heap(*meshes_, view_projection(), light_direction(), target);
  draw_robot(preview, true);
  draw_solids(SolidView::Layer::opaque);
  draw_scans();

  glEnable(GL_BLEND);
  draw_robot(preview, false);
  draw_solids(SolidView::Layer::clear);
  glDisable(GL_DEPTH_TEST);
  if (shot_->has_cloud && spacing_ == 0) crowd_.draw_cloud(view_projection(), shot_->pixel_scale);
}

std::optional<Hit> Renderer::pick(glm::ivec2 pixel) {
  if (!shot_) return std::nullopt;
  const RenderTarget one_pixel({1, 1}, 0);
  const glm::vec2 centre(pixel.x + 0.5, shot_->size.y - pixel.y - 0.5);
  const auto around_centre = [&](float pixels) {
    return glm::pickMatrix(centre, glm::vec2(pixels), glm::ivec4(0, 0, shot_->size)) *
           view_projection();
  };
  flat_.use();
  flat_.set("view_projection", around_centre(1));
  glEnable(GL_DEPTH_TEST);
  glClearColor(0, 0, 0, 0);
  glClear(GL_COLOR_BUFFER_BIT | GL_DEPTH_BUFFER_BIT);
  for (const auto& part : meshes_->parts()) {
    flat_.set("colour", glm::vec4(part.link % 256, part.link / 256, 0, 255) / 255.F);
    part.draw(poses(), playhead_row);
  }
  // A link can be clicked through a clear wall.
  solids_.draw_numbers(SolidView::Layer::opaque, around_centre(1), around_centre(7));
  if (one_pixel.read().rgba[3] == 0)
    solids_.draw_numbers(SolidView::Layer::clear, around_centre(1), around_centre(7));
  glm::vec3 place(centre, 0);
  glReadPixels(0, 0, 1, 1, GL_DEPTH_COMPONENT, GL_FLOAT, &place.z);
  const auto rgba = one_pixel.read().rgba;
  if (rgba[3] == 0) return std::nullopt;
  const size_t number = rgba[0] | rgba[1] << 8 | rgba[2] << 16;
  const size_t links = robot_->tree.links.size();
  return Hit{number < links ? std::optional<int>(number) : std::nullopt, number - links,
             glm::unProject(place, glm::mat4(1), view_projection(), glm::ivec4(0, 0, shot_->size))};
}

glm::mat4 Renderer::view_projection() const {
  return shot_->camera.view_projection(1.F * shot_->size.x / shot_->size.y, wide_extent_);
}

/// From over the viewer's left shoulder, so that no side of the robot is the dark one.
glm::vec3 Renderer::light_direction() const {
  const float azimuth = shot_->camera.azimuth - 0.9F;
  return glm::normalize(glm::vec3(std::cos(azimuth), std::sin(azimuth), 1.7F));
}

glm::mat4 Renderer::light_projection() const {
  const float reach = 1.15F * lit_extent_.radius;
  return glm::ortho(-reach, reach, -reach, reach, -reach, reach) *
         glm::lookAt(lit_extent_.centre, lit_extent_.centre - light_direction(), {0, 0, 1});
}

void Renderer::use(const gl::Program& program) const {
  program.use();
  program.set("view_projection", view_projection());
  program.set("eye", shot_->camera.eye());
  program.set("to_light", light_direction());
  program.set("light_projection", light_projection());
  program.set("shadow_map", 1);
  program.set("shadow_taps", !shot_->layers.shadows ? 0 : is_draft_ ? 1 : 20);
  program.set("scene_radius", lit_extent_.radius);
}

void Renderer::draw_shadow_map() const {
  shadow_map_.bind();
  glClear(GL_DEPTH_BUFFER_BIT);
  flat_.use();
  flat_.set("view_projection", light_projection());
  for (const auto& part : meshes_->parts()) {
    if (part.colour.a > 0.5F) part.draw(poses(), playhead_row);
  }
  solids_.draw_shadows(light_projection());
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
    if (shot_->emphasis.touches(robot_->tree.links[part.link].name) ||
        (!is_simulated() && shot_->driven.empty() && is_alarmed(preview, part.link)))
      tint = {glm::vec3(palette::alarm), 0.85F};
    lit_.set("colour", part.colour);
    lit_.set("tint", tint);
    lit_.set("is_textured", part.texture != 0 ? 1 : 0);
    glBindTexture(GL_TEXTURE_2D, part.texture);
    part.draw(poses(), playhead_row);
  }
}

void Renderer::draw_ground() const {
  const bool is_solid = is_simulated() && !shot_->simulated.moment->scenario->form.contacts.empty();
  const float floor = is_solid ? 0 : std::min(floor_, scene_floor_);
  if (shot_->camera.eye().z < floor) return;
  use(ground_);
  ground_.set("reach", 5 * wide_extent_.radius);
  ground_.set("centre", glm::vec3(wide_extent_.centre.x, wide_extent_.centre.y, floor));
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
      if (part.colour.a > 0 && (!shot_->driven.empty() || moves(preview, part.link)))
        part.draw(*poses_, row);
    }
  }
}

void Renderer::draw_trail(const Preview& preview) const {
  const glm::vec4 colour = preview.timed().violations.empty() ? palette::accent : palette::alarm;
  const auto draw_segments = [&](size_t first, size_t count, float width) {
    line_.set("half_width", glm::vec2(width * shot_->pixel_scale) / glm::vec2(shot_->size));
    line_.set("from_row", static_cast<int>(start_row + first));
    line_.set("to_row", static_cast<int>(start_row + first + 1));
    glDrawArraysInstanced(GL_TRIANGLE_STRIP, 0, 4, count);
  };
  use(line_);
  line_.set("colour", colour);
  poses_->lend_to(line_);
  line_.set("link", preview.workspace().setup.tool);
  line_.set("reach", glm::vec3(0));
  glBindVertexArray(line_array_);
  const size_t segments = preview.samples().count - 1;
  const size_t passed = std::min<size_t>(shot_->progress * segments, segments - 1);
  draw_segments(0, passed, 3.5F);
  draw_segments(passed, segments - passed, 1.5F);
}

void Renderer::draw_axes(int link) const {
  use(line_);
  line_.set("half_width", glm::vec2(2 * shot_->pixel_scale) / glm::vec2(shot_->size));
  glBindVertexArray(line_array_);
  poses().lend_to(line_);
  line_.set("link", link);
  for (const char* row : {"from_row", "to_row"}) line_.set(row, static_cast<int>(playhead_row));
  for (int axis = 0; axis < 3; ++axis) {
    const glm::vec3 direction = glm::mat3(1)[axis];
    line_.set("reach", direction * shot_->camera.distance / 45.F);
    line_.set("colour", palette::axis(axis));
    glDrawArrays(GL_TRIANGLE_STRIP, 0, 4);
  }
}

}  // namespace kinescope
