#include "app/view/scene_view.hpp"

#include "app/view/palette.hpp"
#include "engine/scene/editing.hpp"
#include "engine/scene/holding.hpp"

namespace kinescope {
namespace {

glm::vec4 colour_of(const SceneObject& object, const Emphasis& emphasis) {
  glm::vec3 colour = object.colour;
  if (object.name == emphasis.selected_object)
    colour = glm::mix(colour, glm::vec3(palette::accent), 0.35F);
  if (emphasis.touches(object.name)) colour = glm::mix(colour, glm::vec3(palette::alarm), 0.7F);
  // No obstacle may be invisible.
  return {colour, std::max(object.colour.a, 0.12F)};
}

void show_spheres(SolidView& view, const Emphasis& emphasis, std::span<const double> link_poses) {
  const World& world = *emphasis.spheres;
  for (const Part& part : std::span(world.parts).first(world.carried)) {
    const Placement link = placement_in(link_poses, part.link);
    const glm::vec3 colour = emphasis.touches(part.name) ? palette::alarm : palette::accent;
    for (const auto& [centre, radius] : part.balls) {
      view.add({.radius = radius}, {.translation = link * centre}, {colour, 0.5F},
               SolidView::Layer::cover);
    }
  }
}

}  // namespace

bool rides_on_links(const Scene& scene, const Emphasis& emphasis) {
  return emphasis.spheres || std::ranges::any_of(scene.objects, [](const SceneObject& object) {
           return object.holder.has_value();
         });
}

void show_scene(SolidView& view, const Scene& scene, const Emphasis& emphasis,
                std::span<const double> link_poses, const Sphere& robot, int first_number) {
  for (int number = first_number; const SceneObject& object : scene.objects) {
    const Placement frame = world_placement(object, link_poses);
    const glm::vec4 colour = colour_of(object, emphasis);
    const auto layer = colour.a < 1 ? SolidView::Layer::clear : SolidView::Layer::opaque;
    for (const Solid& solid : object.solids) {
      const Placement placement = frame * solid.placement;
      if (solid.form != Form::plane) {
        view.add(solid, placement, colour, layer, number);
        continue;
      }
      const Solid slab{.form = Form::box, .size = glm::dvec3(3, 3, 0.01) * double{robot.radius}};
      const glm::dvec3 near = inverse(placement) * glm::dvec3(robot.centre);
      view.add(slab, placement * Placement{.translation = {near.x, near.y, -slab.size.z / 2}},
               colour, layer, number);
    }
    ++number;
  }
  if (emphasis.spheres) show_spheres(view, emphasis, link_poses);
}

Bounds obstacle_bounds(const Scene& scene) {
  Bounds bounds;
  for (const SceneObject& object : scene.objects) {
    if (object.holder || has_plane(object)) continue;
    const auto [low, high] = bounds_of(object, object.placement);
    bounds.include(low);
    bounds.include(high);
  }
  return bounds;
}

}  // namespace kinescope
