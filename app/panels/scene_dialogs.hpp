#pragma once

#include "app/ui/file_dialog.hpp"
#include "app/workbench/scene_editor.hpp"
#include "engine/scene/scene_file.hpp"

namespace kinescope {

/// The scene's files, for the File menu and the Scene tab.
struct SceneDialogs {
  using Purpose = ui::FileDialog::Purpose;

  ui::FileDialog open{"Open a MoveIt planning scene", Purpose::open, {".yaml", ".yml"}};
  ui::FileDialog import{"Import a mesh or a point cloud", Purpose::open, scene_object_extensions()};
  ui::FileDialog save{"Save the scene for MoveIt", Purpose::save, {".yaml"}};

  void draw(Workbench& bench) {
    if (const auto path = open.draw()) bench.open(*path, FileKind::scene);
    if (const auto path = import.draw()) bench.open(*path, FileKind::object);
    if (const auto path = save.draw()) SceneEditor(bench).save(*path);
  }
};

}  // namespace kinescope
