#include "app/view/robot_meshes.hpp"

#include <glm/gtc/quaternion.hpp>
#include <glm/gtc/type_ptr.hpp>
#include <tbb/parallel_for_each.h>

#include <algorithm>

#include "engine/robot/mesh_file.hpp"
#include "engine/robot/primitives.hpp"

namespace kinescope {
namespace {

Shape stick_to(const glm::dvec3& end, double radius) {
  Shape stick = cylinder_shape(radius, glm::length(end));
  transform_shape(stick, glm::translate(glm::dmat4(1), end / 2.0) *
                             glm::mat4_cast(glm::dquat({0, 0, 1}, glm::normalize(end))));
  return stick;
}

/// A ball at the link's origin, and a stick to each child's. Where a ball would be all that there
/// is of the robot, and would fill the view, it has its three axes.
std::vector<Shape> sticks_of(const Tree& tree, int link) {
  constexpr double thinnest = 0.005;
  double longest = 0;
  for (const Link& child : std::span(tree.links).subspan(1))
    longest = std::max(longest, glm::length(child.origin.translation));
  const double radius = std::max(thinnest, longest / 20);
  std::vector<Shape> shapes{capsule_shape(1.5 * radius, 0)};
  for (const Link& child : tree.links) {
    if (child.parent == link && glm::length(child.origin.translation) >= radius)
      shapes.push_back(stick_to(child.origin.translation, radius));
  }
  for (int axis = 0; axis < 3 && longest < thinnest; ++axis)
    shapes.push_back(stick_to(glm::dmat3(20 * radius)[axis], radius));
  return shapes;
}

bool has_lost_its_visuals(const Robot& robot, int link) {
  using enum ModelProblem::Kind;
  return std::ranges::any_of(robot.problems,
                             [&](const ModelProblem& problem) {
                               return problem.link == link && (problem.kind == missing_file ||
                                                               problem.kind == unreadable_file);
                             }) &&
         std::ranges::all_of(robot.visuals, [&](const Shape& shape) {
           return shape.link != link || shape.colour == stand_in_colour;
         });
}

Bounds bounds_of(const Shape& shape) {
  Bounds bounds;
  for (const Vertex& vertex : shape.vertices) bounds.include(vertex.position);
  return bounds;
}

void upload_texture(GLuint texture, const Image& image) {
  glBindTexture(GL_TEXTURE_2D, texture);
  glTexImage2D(GL_TEXTURE_2D, 0, GL_SRGB8_ALPHA8, image.width, image.height, 0, GL_RGBA,
               GL_UNSIGNED_BYTE, image.rgba.data());
  glGenerateMipmap(GL_TEXTURE_2D);
  glTexParameteri(GL_TEXTURE_2D, GL_TEXTURE_MIN_FILTER, GL_LINEAR_MIPMAP_LINEAR);
}

std::vector<Shape> shapes_of(const Robot& robot, float detail) {
  std::vector<Shape> shapes = robot.visuals;
  for (int link = 0; link < std::ssize(robot.tree.links); ++link) {
    const bool is_lost = has_lost_its_visuals(robot, link);
    if (!is_lost && !robot.visuals.empty()) continue;
    for (Shape& stick : sticks_of(robot.tree, link)) {
      stick.link = link;
      if (is_lost) stick.colour = stand_in_colour;
      shapes.push_back(std::move(stick));
    }
  }
  if (detail > 0) {
    tbb::parallel_for_each(shapes, [detail](Shape& shape) {
      const Bounds bounds = bounds_of(shape);
      shape = simplified(std::move(shape), detail * glm::distance(bounds.low, bounds.high));
    });
  }
  return shapes;
}

}  // namespace

RobotMeshes::RobotMeshes(const Robot& robot, float detail)
    : RobotMeshes(shapes_of(robot, detail)) {}

RobotMeshes::RobotMeshes(const std::vector<Shape>& shapes) {
  for (const Shape& shape : shapes) {
    if (!shape.indices.empty()) upload(shape);
  }
  std::ranges::stable_partition(parts_, [](const Part& part) { return part.colour.a == 1; });
}

void RobotMeshes::upload(const Shape& shape) {
  Part& part = parts_.emplace_back(shape.link, shape.colour, 0, bounds_of(shape),
                                   static_cast<GLsizei>(shape.indices.size()));
  if (shape.texture) {
    const auto [entry, is_new] = textures_.try_emplace(shape.texture.get());
    if (is_new) upload_texture(entry->second, *shape.texture);
    part.texture = entry->second;
  }
  glBindVertexArray(part.array);
  glBindBuffer(GL_ARRAY_BUFFER, part.vertices);
  glBufferData(GL_ARRAY_BUFFER, std::span(shape.vertices).size_bytes(), shape.vertices.data(),
               GL_STATIC_DRAW);
  glBindBuffer(GL_ELEMENT_ARRAY_BUFFER, part.indices);
  glBufferData(GL_ELEMENT_ARRAY_BUFFER, std::span(shape.indices).size_bytes(), shape.indices.data(),
               GL_STATIC_DRAW);
  gl::feed_attribute(0, 3, sizeof(Vertex), offsetof(Vertex, position));
  gl::feed_attribute(1, 3, sizeof(Vertex), offsetof(Vertex, normal));
  gl::feed_attribute(2, 2, sizeof(Vertex), offsetof(Vertex, uv));
  glBindVertexArray(0);
}

void RobotMeshes::Part::draw(const PoseBuffer& poses, size_t row) const {
  glBindVertexArray(array);
  poses.feed(3, row, link);
  draw_instances(1);
}

void RobotMeshes::Part::draw_instances(size_t count) const {
  glBindVertexArray(array);
  // An attribute that is left on would be read for each instance, past the end of its buffer.
  for (GLuint k = 3; k < 6 && count > 1; ++k) glDisableVertexAttribArray(k);
  glDrawElementsInstanced(GL_TRIANGLES, index_count, GL_UNSIGNED_INT, nullptr, count);
}

void RobotMeshes::enclose(std::span<const double> link_poses, Bounds& bounds,
                          std::optional<int> link) const {
  for (const Part& part : parts_) {
    if (link && part.link != *link) continue;
    const glm::dmat4 transposed = glm::make_mat4(&link_poses[16 * part.link]);
    for (int corner = 0; corner < 8; ++corner) {
      const glm::bvec3 is_high(corner & 1, corner & 2, corner & 4);
      bounds.include(glm::dvec4(glm::mix(part.bounds.low, part.bounds.high, is_high), 1) *
                     transposed);
    }
  }
}

}  // namespace kinescope
