#include "app/view/crowd_view.hpp"

#include <algorithm>

#include "app/view/palette.hpp"
#include "app/view/shaders.hpp"

namespace kinescope {

CrowdView::CrowdView()
    : robots_({shaders::poses, shaders::crowd_vertex}, {shaders::crowd}),
      cloud_({shaders::point_vertex}, {shaders::flat}),
      layer_program_({shaders::layer_vertex}, {shaders::layer}) {}

void CrowdView::show(const Instant& instant, const RobotMeshes& own) {
  if (instant == shown_) return;
  Crowd& crowd = *instant.crowd;
  const Tree& tree = instant.moment->scenario->tree;
  if (instant.crowd != shown_.crowd) {
    clear();
    if (!crowd.shapes().empty()) coarse_.emplace(crowd.shapes());
    size_t triangles = 1;
    for (const RobotMeshes::Part& part : (coarse_ ? *coarse_ : own).parts())
      triangles += part.index_count / 3;
    const size_t affordable = (is_software_ ? 30'000 : 3'600'000) / triangles;
    poses_.emplace(PoseBuffer::Layout{
        tree.links.size(), std::clamp<size_t>(affordable, 1, std::min<size_t>(crowd.count(), 4096)),
        std::min<size_t>(crowd.count(), is_software_ ? 8192 : SIZE_MAX), crowd.stream().device()});
  }
  // The last state must outlive the kernels that read it.
  crowd.stream().synchronize();
  shown_ = instant;
  const PoseBuffer::Layout& layout = poses_->layout();
  poses_->write(layout.rows, crowd.stream(), [&](const auto& row) {
    crowd.queue(tree, *instant.state, layout.rows, row(0), layout.points, row(layout.rows));
  });
}

void CrowdView::clear() {
  if (shown_.crowd) shown_.crowd->stream().synchronize();
  shown_ = {};
  poses_.reset();
  coarse_.reset();
}

void CrowdView::draw_robots(const RobotMeshes& own, const glm::mat4& view_projection,
                            glm::vec3 to_light, float spacing) const {
  robots_.use();
  robots_.set("view_projection", view_projection);
  robots_.set("to_light", to_light);
  poses_->lend_to(robots_);
  robots_.set("spacing", spacing);
  robots_.set("side", static_cast<int>(std::ceil(std::sqrt(drawn()))));
  const Tree& tree = shown_.moment->scenario->tree;
  const auto moves = [&](int link) {
    return tree.links[mover_of(tree, link)].joint.type != JointType::fixed;
  };
  glDepthFunc(GL_LESS);  // Robots often coincide.
  glEnable(GL_CULL_FACE);
  for (const RobotMeshes::Part& part : (coarse_ ? *coarse_ : own).parts()) {
    robots_.set("link", part.link);
    if (drawn() > 1 && (spacing > 0 || moves(part.link))) part.draw_instances(drawn() - 1);
  }
  glDisable(GL_CULL_FACE);
  glDepthFunc(GL_LEQUAL);
}

/// Robots in one place cover the same pixels thousands of times. So they get a layer of their own,
/// with one sample for each pixel, and with fewer pixels the more of them there are.
void CrowdView::draw_heap(const RobotMeshes& own, const glm::mat4& view_projection,
                          glm::vec3 to_light, const RenderTarget& target) {
  const float pixels = 1.F * target.size().x * target.size().y * drawn();
  constexpr float most = 1.2e9F;
  const glm::ivec2 size =
      glm::max(glm::vec2(target.size()) * std::min(std::sqrt(most / pixels), 1.F), 1.F);
  if (!layer_ || layer_->size() != size) layer_.emplace(size, 0);
  layer_->bind();
  glClearColor(0, 0, 0, 0);
  glClear(GL_COLOR_BUFFER_BIT | GL_DEPTH_BUFFER_BIT);
  draw_robots(own, view_projection, to_light, 0);

  target.bind();
  glDisable(GL_DEPTH_TEST);
  glEnable(GL_BLEND);
  layer_program_.use();
  glBindTexture(GL_TEXTURE_2D, layer_->texture());
  glBindVertexArray(layer_array_);
  glDrawArrays(GL_TRIANGLE_STRIP, 0, 4);
  glDisable(GL_BLEND);
  glEnable(GL_DEPTH_TEST);
}

void CrowdView::draw_cloud(const glm::mat4& view_projection, float pixel_scale) const {
  const size_t points = poses_->layout().points;
  if (points < 2) return;
  cloud_.use();
  cloud_.set("view_projection", view_projection);
  // The more there are, the fainter each is, so that their density shows.
  cloud_.set("colour", glm::vec4(glm::vec3(palette::goal),
                                 std::clamp(40 / std::sqrt(1.F * points), 0.05F, 0.9F)));
  glPointSize(pixel_scale * (points > 50'000 ? 1.5F : 3));
  glBindVertexArray(cloud_array_);
  poses_->feed_points(0);
  glDrawArrays(GL_POINTS, 0, points);
}

}  // namespace kinescope
