#include "engine/scene/editing.hpp"

#include <glm/geometric.hpp>

#include "engine/scene/holding.hpp"
#include "kernels/collision/extent.hpp"
#include "kernels/runtime/error.hpp"

namespace kinescope {
namespace {

bool is_taken(const Workspace& workspace, const std::string& name) {
  return workspace.scene.find(name) || workspace.robot->tree.find_link(name);
}

void copy_pairs(Scene& scene, const std::string& from, const std::string& to) {
  for (const auto& [pair, is_allowed] : std::map(scene.allowed)) {
    if (pair.first == from) scene.allowed[name_pair(to, pair.second)] = is_allowed;
    if (pair.second == from) scene.allowed[name_pair(pair.first, to)] = is_allowed;
  }
}

void erase_pairs(Scene& scene, const std::string& name) {
  std::erase_if(scene.allowed, [&](const auto& entry) {
    return entry.first.first == name || entry.first.second == name;
  });
}

size_t drop_idle_handovers(Workspace& workspace) {
  size_t dropped = 0;
  for (Waypoint& waypoint : workspace.move.waypoints) {
    if (!waypoint.handover) continue;
    const std::optional<size_t> found = workspace.scene.find(waypoint.handover->object);
    if (found && !has_plane(workspace.scene.objects[*found])) continue;
    waypoint.handover.reset();
    ++dropped;
  }
  return dropped;
}

}  // namespace

std::string free_name(std::string name, const std::function<bool(const std::string&)>& is_taken) {
  std::string stem = name;
  if (const size_t end = stem.find_last_not_of("0123456789"); end < stem.size() && stem[end] == '_')
    stem.resize(end);
  for (int number = 2; is_taken(name); ++number) name = formatted("{}_{}", stem, number);
  return name;
}

std::string add_object(Workspace& workspace, SceneObject object) {
  size_t solids = object.solids.size();
  for (const SceneObject& other : workspace.scene.objects) solids += other.solids.size();
  if (solids > most_scene_solids)
    throw Error("'{}' was not added: a scene has up to {} shapes.", object.name, most_scene_solids);
  object.name = free_name(object.name, std::bind_front(is_taken, std::cref(workspace)));
  // A scene's file may hold pairs of an object that it lacks.
  erase_pairs(workspace.scene, object.name);
  return workspace.scene.objects.emplace_back(std::move(object)).name;
}

std::string duplicate_object(Workspace& workspace, const std::string& name) {
  Scene& scene = workspace.scene;
  const SceneObject original = scene.objects[scene.find(name).value()];
  std::string copy = add_object(workspace, original);
  copy_pairs(scene, original.name, copy);
  return copy;
}

void remove_object(Workspace& workspace, const std::string& name) {
  Scene& scene = workspace.scene;
  const size_t place = scene.find(name).value();
  erase_pairs(scene, name);
  scene.objects.erase(scene.objects.begin() + place);
  drop_idle_handovers(workspace);
}

void rename_object(Workspace& workspace, const std::string& name, const std::string& new_name) {
  if (new_name == name) return;
  if (new_name.empty()) throw Error("'{}' keeps its name, as an object must have one.", name);
  if (is_taken(workspace, new_name))
    throw Error("'{}' keeps its name, as a link or another object is named '{}'.", name, new_name);
  Scene& scene = workspace.scene;
  erase_pairs(scene, new_name);
  copy_pairs(scene, name, new_name);
  erase_pairs(scene, name);
  for (Waypoint& waypoint : workspace.move.waypoints) {
    if (waypoint.handover && waypoint.handover->object == name)
      waypoint.handover->object = new_name;
  }
  scene.objects[scene.find(name).value()].name = new_name;
}

size_t replace_scene(Workspace& workspace, Scene scene) {
  workspace.scene = std::move(scene);
  return drop_idle_handovers(workspace);
}

void take_objects(Workspace& workspace, const Workspace& from) {
  if (from.scene.objects.empty()) return;
  const std::vector<double> link_poses = link_poses_at(from.tree(), from.move.start);
  for (SceneObject object : from.scene.objects) {
    object.placement = world_placement(object, link_poses);
    object.holder.reset();
    object.touch_links.clear();
    add_object(workspace, std::move(object));
  }
}

SceneObject primitive_object(Form form, double size) {
  constexpr std::array<glm::vec4, 5> colours{{{0.86F, 0.74F, 0.42F, 1},
                                              {0.66F, 0.58F, 0.84F, 1},
                                              {0.76F, 0.63F, 0.48F, 1},
                                              {0.46F, 0.70F, 0.62F, 1},
                                              {0.52F, 0.57F, 0.66F, 0.6F}}};
  Solid solid{.form = form};
  if (form == Form::box) solid.size = glm::dvec3(size);
  if (form == Form::sphere) solid.radius = size / 2;
  if (form == Form::capsule || form == Form::cylinder) {
    solid.radius = size / 4;
    solid.length = size;
  }
  return {.name = std::string(to_string(form)),
          .solids = {solid},
          .colour = colours.at(static_cast<size_t>(form))};
}

bool has_plane(const SceneObject& object) {
  return std::ranges::count(object.solids, Form::plane, &Solid::form) > 0;
}

void stretch(SceneObject& object, int axis, double factor) {
  Solid& first = object.solids.front();
  if (object.solids.size() == 1 && !first.mesh && first.placement.rotation == glm::dmat3(1)) {
    if (first.form == Form::plane) return;
    double& size = first.form == Form::box                   ? first.size[axis]
                   : first.form != Form::sphere && axis == 2 ? first.length
                                                             : first.radius;
    size = std::clamp(size * factor, least_solid_size, most_solid_size);
    return;
  }
  const Bounds bounds = bounds_of(object, {});
  const double size = factor * glm::distance(bounds.low, bounds.high);
  if (factor < 1 ? size < least_solid_size : size > most_solid_size) return;
  for (Solid& solid : object.solids) {
    solid.placement.translation *= factor;
    if (solid.mesh) {
      solid.scale *= factor;
      continue;
    }
    solid.size *= factor;
    solid.radius *= factor;
    solid.length *= factor;
  }
}

Bounds bounds_of(const SceneObject& object, const Placement& placement) {
  std::vector<Solid> solids = object.solids;
  for (Solid& solid : solids) solid.placement = placement * solid.placement;
  const auto [centre, half] = extent_of(solids);
  return {centre - half, centre + half};
}

}  // namespace kinescope
