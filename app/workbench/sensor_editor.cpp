#include "app/workbench/sensor_editor.hpp"

#include "engine/io/photo.hpp"
#include "engine/scene/editing.hpp"
#include "engine/sensing/mounting.hpp"
#include "engine/sensing/wrist_view.hpp"
#include "engine/studies/observer.hpp"
#include "kernels/runtime/error.hpp"

namespace kinescope {
namespace {

const Sensor& small_camera() { return sensor_presets().front(); }

bool fits(const Optics& optics, std::span<const sensor::Stage> chain) {
  try {
    sensor::rasters_of(source_of(optics), chain);
    return true;
  } catch (const Error&) {
    return false;
  }
}

}  // namespace

Sensor* SensorEditor::selected() const {
  std::vector<Sensor>& sensors = bench_.workspace.sensors;
  return sensors.empty() ? nullptr : &sensors[index()];
}

size_t SensorEditor::index() const {
  return std::min(bench_.selected_sensor, bench_.workspace.sensors.size() - 1);
}

void SensorEditor::select(size_t index) const {
  bench_.selected_sensor = index;
  bench_.selected_object.reset();
  bench_.selected.reset();
}

std::vector<Placement> SensorEditor::placements() const {
  const std::vector<double> link_poses = bench_.shown_link_poses();
  std::vector<Placement> all;
  all.reserve(bench_.workspace.sensors.size());
  for (const Sensor& sensor : bench_.workspace.sensors)
    all.push_back(world_placement(sensor, link_poses));
  return all;
}

void SensorEditor::place(const Placement& in_world) const {
  const Placement own = bench_.held_still_in(selected()->link, in_world);
  selected()->placement = own;
}

void SensorEditor::aim() const {
  Sensor aimed = *selected();
  aim_at_robot(aimed, bench_.workspace, bench_.shown_link_poses());
  place(aimed.placement);
  bench_.wants_framing = true;
}

bool SensorEditor::is_taken(const std::string& name) const {
  return std::ranges::count(bench_.workspace.sensors, name, &Sensor::name) > 0;
}

void SensorEditor::append(Sensor sensor) const {
  sensor.name = free_name(sensor.name, std::bind_front(&SensorEditor::is_taken, this));
  bench_.workspace.sensors.push_back(std::move(sensor));
  select(bench_.workspace.sensors.size() - 1);
}

void SensorEditor::add(Sensor preset) const {
  append(std::move(preset));
  aim();
}

void SensorEditor::add_on_tool() const {
  Sensor camera = small_camera();
  camera.name = "tool-camera";
  camera.link = bench_.workspace.setup.tool;
  camera.placement = wrist_view(bench_.robot(), *camera.link, bench_.shown_link_poses());
  append(std::move(camera));
}

void SensorEditor::duplicate() const { append(*selected()); }

void SensorEditor::remove() const {
  bench_.workspace.sensors.erase(bench_.workspace.sensors.begin() + index());
}

void SensorEditor::rename(const std::string& name) const {
  std::string& own = selected()->name;
  if (name == own) return;
  if (name.empty() || is_taken(name)) {
    return bench_.messages.report(
        formatted("'{}' keeps its name, as {}.", own,
                  name.empty() ? "a sensor must have one" : "another sensor has that one"));
  }
  own = name;
}

void SensorEditor::mount(std::optional<int> link) const {
  const Placement in_world = placement();
  selected()->link = link;
  place(in_world);
}

size_t SensorEditor::add_stage(sensor::StageKind kind) const {
  Sensor& sensor = *selected();
  for (int place = std::ssize(sensor.chain); place >= 0; --place) {
    std::vector<sensor::Stage> longer = sensor.chain;
    longer.emplace(longer.begin() + place, kind);
    if (!fits(sensor.optics, longer)) continue;
    sensor.chain = std::move(longer);
    return place;
  }
  sensor.chain.emplace_back(kind);
  return sensor.chain.size() - 1;
}

void take_sensors(Workspace& workspace, const Workspace& from) {
  if (from.sensors.empty()) return;
  const std::vector<double> link_poses = link_poses_at(from.tree(), from.move.start);
  workspace.sensors = from.sensors;
  for (Sensor& sensor : workspace.sensors) {
    sensor.placement = world_placement(sensor, link_poses);
    sensor.link.reset();
  }
}

Jobs::Finish read_photo_into(Workbench& bench, const std::filesystem::path& path) {
  return [&bench, photo = std::make_shared<Photo>(path.filename(), read_photo(path))] {
    bench.photo = photo;
    bench.wants_sensors = true;
    const SensorEditor editor(bench);
    if (editor.selected() != nullptr && !editor.selected()->is_lidar()) return;
    const std::vector<Sensor>& sensors = bench.workspace.sensors;
    const auto camera = std::ranges::find(sensors, false, &Sensor::is_lidar);
    bench.commit();
    camera != sensors.end() ? editor.select(camera - sensors.begin()) : editor.add(small_camera());
  };
}

}  // namespace kinescope
