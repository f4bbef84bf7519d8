#pragma once

#include <set>

#include "engine/robot/coordinates.hpp"
#include "engine/workspace/json_field.hpp"
#include "engine/workspace/workspace_file.hpp"

namespace kinescope {

/// A workspace file that is being read, and what the readers of its parts share. A name that the
/// robot lacks is a mistake, unless the robot has changed: then its settings are left out.
class WorkspaceReading {
 public:
  WorkspaceReading(WorkspaceFile blank, std::filesystem::path its_folder, bool robot_has_changed)
      : file(std::move(blank)),
        folder(std::move(its_folder)),
        robot_has_changed_(robot_has_changed) {}

  WorkspaceFile file;
  std::filesystem::path folder;  ///< Where its relative paths start.

  Workspace& workspace() { return file.workspace; }
  const Robot& robot() const { return *file.workspace.robot; }

  /// It throws Error if the robot has nothing of that name.
  using Find = std::function<int(const Robot& robot, const std::string& name)>;

  std::optional<int> look_up(const JsonField& field, const std::string& name, const Find& find);
  std::optional<int> link_of(const JsonField& name);
  /// The tool stands in for a lost link, since an object or a sensor must not vanish with it.
  int holder_of(const JsonField& name, const std::string& object);
  /// For an object whose members are named after parts of the robot.
  void read_named(const JsonField& field, const Find& find,
                  const std::function<void(int index, const JsonField& member)>& read);

  /// Tells the user how the workspace differs from the file.
  void note(std::string change);
  /// Of a joint that the file gives no position.
  void note_new(const std::string& joint) { new_.insert(joint); }
  /// Sentences on the names that were lost or are new, each after a space.
  std::string names_changed() const;

 private:
  bool robot_has_changed_;
  std::set<std::string> lost_;
  std::set<std::string> new_;
};

WorkspaceReading::Find among(std::vector<Coordinate> coordinates);

}  // namespace kinescope
