#pragma once

#include <span>

#include "app/view/camera.hpp"
#include "app/view/solid_view.hpp"
#include "engine/robot/summary.hpp"
#include "engine/scene/scene.hpp"
#include "kernels/collision/world.hpp"

// How a scene and a robot's spheres become solids to draw.
namespace kinescope {

/// What stands out in a picture.
struct Emphasis {
  std::optional<std::string> selected_object;
  std::vector<std::string> touching;     ///< Links and objects, in order.
  std::shared_ptr<const World> spheres;  ///< Its carried parts' are drawn.

  bool operator==(const Emphasis&) const = default;
  bool touches(const std::string& name) const { return std::ranges::binary_search(touching, name); }
};

/// Whether drawing them takes the links' poses.
bool rides_on_links(const Scene& scene, const Emphasis& emphasis);

/// Objects are numbered from `first_number`. A plane shows as far as it lies near `robot`.
void show_scene(SolidView& view, const Scene& scene, const Emphasis& emphasis,
                std::span<const double> link_poses, const Sphere& robot, int first_number);

/// Of the objects that no link holds, planes aside.
Bounds obstacle_bounds(const Scene& scene);

}  // namespace kinescope
