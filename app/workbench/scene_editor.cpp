#include "app/workbench/scene_editor.hpp"

#include <glm/geometric.hpp>

#include "engine/scene/editing.hpp"
#include "engine/scene/holding.hpp"
#include "engine/scene/scene_file.hpp"
#include "kernels/runtime/error.hpp"

namespace kinescope {

namespace fs = std::filesystem;

namespace {

Placement mounting_of(const Workspace& workspace) { return workspace.tree().links[0].origin; }

}  // namespace

SceneObject* SceneEditor::selected() const {
  Scene& scene = bench_.workspace.scene;
  const auto found = bench_.selected_object ? scene.find(*bench_.selected_object) : std::nullopt;
  return found ? &scene.objects[*found] : nullptr;
}

void SceneEditor::select(const std::string& name) const {
  bench_.selected_object = name;
  bench_.selected.reset();
}

bool SceneEditor::is_handed_over() const {
  bench_.refresh();
  const Scene& shown = bench_.shown_scene();
  return shown.objects[shown.find(selected()->name).value()] != *selected();
}

Placement SceneEditor::placement() const {
  const std::vector<double> poses = bench_.shown_link_poses();
  const Scene& shown = bench_.shown_scene();
  return world_placement(shown.objects[shown.find(selected()->name).value()], poses);
}

void SceneEditor::place(const Placement& in_world) const {
  const Placement own = bench_.held_still_in(selected()->holder, in_world);
  selected()->placement = own;
}

void SceneEditor::attempt(const std::function<void()>& edit) const {
  try {
    edit();
  } catch (const Error& error) {
    bench_.messages.report(error.what());
  }
  bench_.refresh();
}

void SceneEditor::add(Form form) const {
  const std::vector<double> poses = bench_.shown_link_poses();
  Bounds robot = visual_bounds(bench_.robot(), poses);
  for (int link = 0; link < std::ssize(bench_.robot().tree.links); ++link)
    robot.include(placement_in(poses, link).translation);
  const double wanted = std::max(glm::distance(robot.low, robot.high), 0.1) / 7;
  const double unit = std::pow(10, std::floor(std::log10(wanted))) / 2;
  const double size = unit * std::round(wanted / unit);

  SceneObject object = primitive_object(form, size);
  glm::dvec3& place = object.placement.translation;
  const glm::dvec3 middle = (robot.low + robot.high) / 2.0;
  place = unit * glm::round(glm::dvec3(robot.high.x + 1.5 * size, middle.y, middle.z) / unit);
  if (form == Form::plane) place.z = unit * std::floor(robot.low.z / unit + 0.1);
  const auto is_there = [&](const SceneObject& other) {
    return glm::distance(other.placement.translation, place) < size;
  };
  // In a row, to either side in turn.
  for (int k = 1; std::ranges::any_of(bench_.workspace.scene.objects, is_there); ++k)
    place.y += (k % 2 == 1 ? 1.5 : -1.5) * k * size;
  add(std::move(object));
}

void SceneEditor::add(SceneObject object) const {
  attempt([&] { select(add_object(bench_.workspace, std::move(object))); });
}

void SceneEditor::duplicate() const {
  attempt([&] {
    select(duplicate_object(bench_.workspace, *bench_.selected_object));
    SceneObject& copy = *selected();
    const auto [low, high] = bounds_of(copy, copy.placement);
    copy.placement.translation.y += 1.2 * (high.y - low.y);
  });
}

void SceneEditor::remove() const {
  attempt([&] { remove_object(bench_.workspace, *std::exchange(bench_.selected_object, {})); });
}

void SceneEditor::rename(const std::string& name) const {
  attempt([&] {
    rename_object(bench_.workspace, *bench_.selected_object, name);
    select(name);
  });
}

void SceneEditor::attach(std::optional<int> link) const {
  if (is_handed_over()) bench_.playback.seek(0);
  attempt([&] {
    hand_over(bench_.workspace.scene, {selected()->name, link}, bench_.robot().tree,
              bench_.shown_link_poses());
  });
}

void SceneEditor::replace(Scene scene) const {
  bench_.selected_object.reset();
  if (const size_t lost = replace_scene(bench_.workspace, std::move(scene)); lost > 0) {
    bench_.messages.tell(
        formatted("The move lost {} of its grasps and releases, with their objects.", lost));
  }
  bench_.refresh();
}

void SceneEditor::save(const fs::path& path) const {
  bench_.write_with_notes(path, [of = bench_.workspace](const fs::path& to) {
    return write_scene(to, of.scene, *of.robot, mounting_of(of));
  });
}

Jobs::Finish read_scene_into(Workbench& bench, const fs::path& path_or_name,
                             const Workspace& before) {
  return [&bench, name = path_or_name.filename().string(), source = before.robot->source,
          scene = load_scene(path_or_name, *before.robot, mounting_of(before))] {
    if (bench.robot().source != source)
      throw Error("{} was not used, as the robot changed while it was read.", name);
    bench.commit();
    SceneEditor(bench).replace(scene);
    bench.selected.reset();
    bench.wants_framing = true;
    bench.wants_scene = bench.simulator.is_shown;
  };
}

Jobs::Finish read_object_into(Workbench& bench, const fs::path& path) {
  return [&bench, object = read_scene_object(path)] {
    bench.commit();
    SceneEditor(bench).add(object);
    bench.wants_scene = true;
    // Such files seldom say their unit.
    const auto [low, high] = bounds_of(object, {});
    const glm::dvec3 size = high - low;
    bench.messages.tell(formatted("{} is {:.3g} × {:.3g} × {:.3g} m. Scale changes that.",
                                  object.name, size.x, size.y, size.z));
  };
}

}  // namespace kinescope
