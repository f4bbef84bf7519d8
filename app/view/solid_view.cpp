#include "app/view/solid_view.hpp"

#include <span>

#include "app/view/shaders.hpp"
#include "engine/robot/primitives.hpp"
#include "kernels/collision/mesh.hpp"

namespace kinescope {
namespace {

template <class Values>
void upload(GLenum target, GLuint buffer, const Values& values, GLenum usage = GL_STATIC_DRAW) {
  glBindBuffer(target, buffer);
  glBufferData(target, std::span(values).size_bytes(), values.data(), usage);
}

Shape coarse_copy(const Mesh& mesh, size_t triangles) {
  Shape shape;
  for (const glm::vec3& vertex : mesh.vertices()) shape.vertices.push_back({.position = vertex});
  for (const glm::uvec3& corners : mesh.triangles())
    shape.indices.insert(shape.indices.end(), {corners.x, corners.y, corners.z});
  return coarsened(std::move(shape), triangles);
}

/// For the unit shapes, whose capsule has a radius of 1 and a length of 2.
glm::vec4 stretch_of(const Solid& solid) {
  if (solid.mesh) return {glm::vec3(solid.scale), 0};
  if (solid.form == Form::box) return {solid.size, 0};
  if (solid.form == Form::cylinder) return {solid.radius, solid.radius, solid.length, 0};
  return {glm::vec3(solid.radius),
          solid.form == Form::capsule ? solid.length / 2 - solid.radius : 0};
}

}  // namespace

SolidView::Geometry::Geometry(const Shape& shape) : count(shape.indices.size()) {
  glBindVertexArray(array);
  upload(GL_ARRAY_BUFFER, vertices, shape.vertices);
  upload(GL_ELEMENT_ARRAY_BUFFER, indices, shape.indices);
  gl::feed_attribute(0, 3, sizeof(Vertex), offsetof(Vertex, position));
  gl::feed_attribute(1, 3, sizeof(Vertex), offsetof(Vertex, normal));
  glBindVertexArray(0);
}

SolidView::Geometry::Geometry(const std::shared_ptr<const Mesh>& of, bool is_software)
    : is_cloud(of->triangles().empty()) {
  constexpr size_t most_software_triangles = 60'000;
  if (is_software && of->triangles().size() > most_software_triangles) {
    *this = Geometry(coarse_copy(*of, most_software_triangles / 2));
  } else {
    glBindVertexArray(array);
    // Neighbours lie together in the leaves, so every nth of a cloud's points is an even sample.
    upload(GL_ARRAY_BUFFER, vertices, is_cloud ? of->corners() : of->vertices());
    upload(GL_ELEMENT_ARRAY_BUFFER, indices, of->triangles());
    gl::feed_attribute(0, 3, sizeof(glm::vec3), 0);
    glBindVertexArray(0);
    count = is_cloud ? of->corners().size() : 3 * of->triangles().size();
  }
  mesh = of;
}

SolidView::SolidView()
    : surfaces_({shaders::solid_vertex}, {shaders::light, shaders::shade, shaders::solid}),
      clouds_({shaders::solid_vertex}, {shaders::light, shaders::cloud}),
      flat_({shaders::solid_vertex}, {shaders::scatter}),
      box_(box_shape(glm::dvec3(1))),
      cylinder_(cylinder_shape(1, 1)),
      capsule_(capsule_shape(1, 2)),
      sphere_(capsule_shape(1, 0)),
      coarse_sphere_(simplified(capsule_shape(1, 0), 0.03F)) {}

void SolidView::clear(bool is_draft) {
  most_points_ = !is_software_ ? 4'000'000 : is_draft ? 25'000 : 150'000;
  points_ = 0;
  batches_.clear();
  std::erase_if(meshes_, [](const auto& entry) { return entry.second.mesh.expired(); });
}

const SolidView::Geometry& SolidView::geometry_of(const Solid& solid, Layer layer) {
  if (solid.mesh)
    return meshes_.try_emplace(solid.mesh.get(), solid.mesh, is_software_).first->second;
  if (solid.form == Form::sphere)
    return is_software_ && layer == Layer::cover ? coarse_sphere_ : sphere_;
  return solid.form == Form::box ? box_ : solid.form == Form::cylinder ? cylinder_ : capsule_;
}

void SolidView::add(const Solid& solid, const Placement& placement, glm::vec4 colour, Layer layer,
                    int number) {
  const Geometry& geometry = geometry_of(solid, layer);
  if (geometry.is_cloud) points_ += geometry.count;
  glm::mat4x3 pose(placement.rotation);
  pose[3] = placement.translation;
  batches_[{layer, &geometry}].push_back(
      {glm::transpose(pose), stretch_of(solid), colour, {number, solid.radius}});
}

void SolidView::draw_batches(Layer layer, bool clouds) const {
  constexpr size_t longest_stride = 2048 / sizeof(glm::vec3);
  const size_t stride = std::min(1 + points_ / (most_points_ + 1), longest_stride);
  glEnable(GL_PROGRAM_POINT_SIZE);
  for (const auto& [key, batch] : batches_) {
    const Geometry& geometry = *key.second;
    if (key.first != layer || geometry.is_cloud != clouds) continue;
    glBindVertexArray(geometry.array);
    glVertexAttrib3f(1, 0, 0, 0);
    upload(GL_ARRAY_BUFFER, instances_, batch, GL_STREAM_DRAW);
    for (GLuint k = 0; k < 6; ++k)
      gl::feed_attribute(2 + k, k < 5 ? 4 : 2, sizeof(Instance), k * sizeof(glm::vec4), true);
    if (clouds) {
      glBindBuffer(GL_ARRAY_BUFFER, geometry.vertices);
      gl::feed_attribute(0, 3, stride * sizeof(glm::vec3), 0);
      glDrawArraysInstanced(GL_POINTS, 0, (geometry.count + stride - 1) / stride, batch.size());
    } else {
      glDrawElementsInstanced(GL_TRIANGLES, geometry.count, GL_UNSIGNED_INT, nullptr, batch.size());
    }
  }
  glDisable(GL_PROGRAM_POINT_SIZE);
}

void SolidView::draw(Layer layer, const Use& use, float focal_length, float pixel_scale) const {
  if (batches_.empty()) return;
  if (layer == Layer::cover) {
    glColorMask(GL_FALSE, GL_FALSE, GL_FALSE, GL_FALSE);
    use(flat_);
    draw_batches(layer, false);
    glColorMask(GL_TRUE, GL_TRUE, GL_TRUE, GL_TRUE);
  }
  glDepthMask(layer == Layer::opaque ? GL_TRUE : GL_FALSE);
  use(surfaces_);
  draw_batches(layer, false);
  use(clouds_);
  clouds_.set("focal_length", focal_length);
  clouds_.set("point_sizes", pixel_scale * glm::vec2(2, is_software_ ? 4 : 12));
  draw_batches(layer, true);
  glDepthMask(GL_TRUE);
}

void SolidView::use_flat(const glm::mat4& projection, bool is_picking) const {
  flat_.use();
  flat_.set("view_projection", projection);
  flat_.set("is_picking", is_picking ? 1 : 0);
  flat_.set("point_sizes", glm::vec2(2));
}

void SolidView::draw_shadows(const glm::mat4& light_projection) const {
  use_flat(light_projection, false);
  for (const bool clouds : {false, true}) draw_batches(Layer::opaque, clouds);
}

void SolidView::draw_numbers(Layer layer, const glm::mat4& projection,
                             const glm::mat4& points_projection) const {
  for (const bool clouds : {false, true}) {
    use_flat(clouds ? points_projection : projection, true);
    draw_batches(layer, clouds);
  }
}

}  // namespace kinescope
