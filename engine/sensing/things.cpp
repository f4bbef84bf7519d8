#include "engine/sensing/things.hpp"

#include <utility>

#include "engine/robot/link_solids.hpp"
#include "engine/robot/summary.hpp"
#include "engine/scene/holding.hpp"
#include "kernels/collision/mesh.hpp"

namespace kinescope {
namespace {

void append(rays::Surface& surface, const Shape& shape) {
  const unsigned first = surface.positions.size();
  for (const auto& [position, normal, uv] : shape.vertices) {
    surface.positions.push_back(position);
    surface.looks.push_back({{normal.x, normal.y, normal.z}, uv.x, uv.y});
  }
  for (size_t i = 0; i < shape.indices.size(); i += 3)
    surface.triangles.push_back(
        first + glm::uvec3(shape.indices[i], shape.indices[i + 1], shape.indices[i + 2]));
  surface.paint_numbers.resize(surface.triangles.size(), surface.paints.size());
  rays::Paint& paint = surface.paints.emplace_back(shape.colour);
  if (const auto& image = shape.texture)
    paint = {shape.colour, image->width, image->height, {image, &image->rgba}};
}

/// A link's visuals make one model, so that a ray enters each link once.
std::vector<rays::Thing> link_things_of(const Robot& robot) {
  std::map<int, rays::Surface> surfaces;
  for (const Shape& shape : robot.visuals) {
    if (!shape.indices.empty() && shape.colour.a > 0) append(surfaces[shape.link], shape);
  }
  std::vector<rays::Thing> things;
  things.reserve(surfaces.size());
  for (auto& [link, surface] : surfaces)
    things.push_back({.solid = {Form::mesh},
                      .model = std::make_shared<rays::Model>(std::move(surface)),
                      .label = link + 1});
  if (!things.empty()) return things;
  for (int label = 1; const LinkSolids& link : read_link_solids(robot)) {
    for (const Solid& solid : link.solids) things.push_back({.solid = solid, .label = label});
    ++label;
  }
  return things;
}

}  // namespace

std::vector<rays::Thing> ThingMaker::things_of(const std::shared_ptr<const Robot>& robot,
                                               const Scene& scene,
                                               std::span<const double> link_poses) {
  if (robot != robot_) link_things_ = link_things_of(*robot);
  robot_ = robot;
  std::vector<rays::Thing> things = link_things_;
  for (rays::Thing& thing : things)
    thing.solid.placement = placement_in(link_poses, thing.label - 1) * thing.solid.placement;
  for (int label = 1 + robot->tree.links.size(); const SceneObject& object : scene.objects) {
    const Placement frame = world_placement(object, link_poses);
    for (Solid solid : object.solids) {
      solid.placement = frame * solid.placement;
      things.push_back({.solid = solid, .colour = object.colour, .label = label});
    }
    ++label;
  }

  Models earlier = std::exchange(models_, {});
  for (rays::Thing& thing : things) {
    const auto& mesh = thing.solid.mesh;
    if (!mesh) continue;
    const std::pair key(mesh, thing.solid.radius / thing.solid.scale);
    models_.insert(earlier.extract(key));
    auto& model = models_[key];
    if (!model)
      model = std::make_shared<rays::Model>(
          rays::Surface{mesh->vertices(), mesh->triangles(), key.second});
    thing.model = model;
  }
  return things;
}

}  // namespace kinescope
