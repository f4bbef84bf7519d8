#pragma once

#include "app/panels/export_dialog.hpp"
#include "app/panels/save_dialogs.hpp"
#include "app/panels/scene_dialogs.hpp"
#include "app/panels/viewport.hpp"
#include "engine/motion/trajectory_file.hpp"

namespace kinescope {

class Reloader;

/// The menus, their keyboard shortcuts, and the dialogs that they open.
class MenuBar {
 public:
  void draw(Workbench& bench, Viewport& viewport, ExportDialog& exporter, Reloader& reloader);

  float zoom = 1;  ///< Of text and controls, over the display's own scale.
  SceneDialogs scene_dialogs;
  ui::FileDialog request_dialog{
      "Open a MoveIt planning request", ui::FileDialog::Purpose::open, {".yaml", ".yml"}};

 private:
  void draw_file_menu(Workbench& bench, ExportDialog& exporter, Reloader& reloader);

  ui::FileDialog robot_dialog_{"Open a workspace or a robot",
                               ui::FileDialog::Purpose::open,
                               {std::string(workspace_extension), ".urdf", ".xacro", ".xml"}};
  ui::FileDialog limits_dialog_{
      "Open a MoveIt joint_limits.yaml", ui::FileDialog::Purpose::open, {".yaml", ".yml"}};
  ui::FileDialog log_dialog_{"Import a log", ui::FileDialog::Purpose::open, log_extensions()};
  SaveDialogs saver_;
};

}  // namespace kinescope
