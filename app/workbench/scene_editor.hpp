#pragma once

#include "app/workbench/workbench.hpp"

namespace kinescope {

/// What the Scene tab's controls and the gizmo do to the selected object. It draws nothing.
class SceneEditor {
 public:
  explicit SceneEditor(Workbench& bench) : bench_(bench) {}

  /// In the workspace, or null.
  SceneObject* selected() const;
  void select(const std::string& name) const;
  /// Whether a handover has changed it by the playhead, so that it is not shown as it is set.
  bool is_handed_over() const;
  /// In the world, at the playhead.
  Placement placement() const;
  void place(const Placement& in_world) const;

  /// Beside the robot.
  void add(Form form) const;
  void add(SceneObject object) const;
  void duplicate() const;
  void remove() const;
  void rename(const std::string& name) const;
  /// To a link from the start of the move, or with none to the world. It stays where it is shown.
  void attach(std::optional<int> link) const;
  void replace(Scene scene) const;
  void save(const std::filesystem::path& path) const;

 private:
  /// What it throws becomes a message.
  void attempt(const std::function<void()>& edit) const;

  Workbench& bench_;
};

// These read on a worker, and return what is left for the interface's thread.
Jobs::Finish read_scene_into(Workbench& bench, const std::filesystem::path& path_or_name,
                             const Workspace& before);
Jobs::Finish read_object_into(Workbench& bench, const std::filesystem::path& path);

}  // namespace kinescope
