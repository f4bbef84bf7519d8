#pragma once

#include "app/workbench/workbench.hpp"

namespace kinescope {

/// What the Sensors tab's controls and the gizmo do to the selected sensor. It draws nothing.
class SensorEditor {
 public:
  explicit SensorEditor(Workbench& bench) : bench_(bench) {}

  /// In the workspace. Null only if there are none.
  Sensor* selected() const;
  size_t index() const;
  void select(size_t index) const;
  /// Every sensor's in the world, as the view shows them.
  std::vector<Placement> placements() const;
  Placement placement() const { return placements()[index()]; }
  void place(const Placement& in_world) const;
  void aim() const;

  /// With a view of the robot.
  void add(Sensor preset) const;
  /// Beside the gripper, looking the way that it points.
  void add_on_tool() const;
  void duplicate() const;
  void remove() const;
  void rename(const std::string& name) const;
  /// On a link, or with none in the world. It stays where it is shown.
  void mount(std::optional<int> link) const;
  /// At the last place where the chain still fits, or else at its end. Returns that place.
  size_t add_stage(sensor::StageKind kind) const;

 private:
  bool is_taken(const std::string& name) const;
  void append(Sensor sensor) const;

  Workbench& bench_;
};

/// Brings another robot's sensors over, into the world, to where they were at its start.
void take_sensors(Workspace& workspace, const Workspace& from);

/// Reads on a worker, and returns what is left for the interface's thread.
Jobs::Finish read_photo_into(Workbench& bench, const std::filesystem::path& path);

}  // namespace kinescope
