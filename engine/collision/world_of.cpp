#include "engine/collision/world_of.hpp"

#include <list>

#include "engine/collision/cached_fit.hpp"
#include "kernels/collision/sphere_fit.hpp"
#include "kernels/runtime/error.hpp"

namespace kinescope {
namespace {

constexpr int spheres_an_object = 16;

/// In the object's own frame, so that the fit lasts while it is dragged.
Part fitted(const SceneObject& object) {
  static std::mutex mutex;
  static std::list<Part> recent;
  const std::scoped_lock turn(mutex);
  if (const auto found = std::ranges::find(recent, object.solids, &Part::solids);
      found != recent.end())
    return *found;
  Part part{.solids = object.solids};
  fit_spheres({&part, 1}, spheres_an_object);
  if (recent.size() == 32) recent.pop_back();
  return recent.emplace_front(std::move(part));
}

Part part_of(const SceneObject& object) {
  Part part = object.holder ? fitted(object) : Part{.solids = object.solids};
  part.name = object.name;
  part.link = object.holder.value_or(-1);
  for (Solid& solid : part.solids) solid.placement = object.placement * solid.placement;
  for (Ball& ball : part.balls) ball.centre = object.placement * ball.centre;
  return part;
}

void add_obstacles(const Scene& scene, World& world) {
  for (const SceneObject& object : scene.objects) {
    if (!object.holder) world.parts.push_back(part_of(object));
  }
}

bool grips(const Robot& robot, const Scene& scene, const Part& link, const Part& object) {
  if (robot.tree.links[link.link].name != link.name) return false;
  const std::optional<size_t> found = scene.find(object.name);
  return found && std::ranges::count(scene.objects[*found].touch_links, link.link) > 0;
}

}  // namespace

std::string why_allowed(const Robot& robot, const Scene& scene, const Part& a, const Part& b) {
  if (are_rigid(robot.tree, a, b)) return "they cannot move against each other";
  const bool are_carried = a.link >= 0 && b.link >= 0;
  if (!are_carried && scene.allowed.empty()) return "";
  const NamePair names = name_pair(a.name, b.name);
  const auto said = scene.allowed.find(names);
  if (said != scene.allowed.end() && said->second) return "the scene";
  // A scene's matrix may be from before the object was picked up.
  if (are_carried && (grips(robot, scene, a, b) || grips(robot, scene, b, a)))
    return "one holds the other";
  if (said != scene.allowed.end() || !are_carried) return "";
  const auto& skipped = robot.shapes->usual_pairs(robot).skipped;
  const auto reason = skipped.find(names);
  return reason != skipped.end() ? reason->second : "";
}

std::shared_ptr<const World> world_of(const Robot& robot, const Scene& scene,
                                      std::optional<int> sphere_count) {
  World world{robot.shapes->parts(robot, sphere_count)};
  for (const SceneObject& object : scene.objects) {
    if (object.holder) world.parts.push_back(part_of(object));
  }
  world.carried = world.parts.size();
  add_obstacles(scene, world);
  for (size_t a = 0; a < world.carried; ++a) {
    for (size_t b = a; b < world.parts.size(); ++b)
      world.set_checked(a, b, why_allowed(robot, scene, world.parts[a], world.parts[b]).empty());
  }
  return std::make_shared<World>(std::move(world));
}

std::shared_ptr<const World> obstacles_of(const Scene& scene) {
  World world;
  add_obstacles(scene, world);
  return std::make_shared<World>(std::move(world));
}

void require_shapes(const Robot& robot) {
  if (const auto& problems = robot.shapes->problems(robot); !problems.empty()) {
    throw Error(
        "{} cannot be checked for collisions. {} {}", robot.name, problems.front(),
        problems.size() == 1
            ? "Mend the URDF, or give --package-path."
            : formatted("`inspect` and the Problems tab list all {} such links.", problems.size()));
  }
  if (robot.shapes->parts(robot).empty()) {
    throw Error(
        "{} cannot be checked for collisions, as its links have no <collision> or <visual> shapes.",
        robot.name);
  }
}

}  // namespace kinescope
