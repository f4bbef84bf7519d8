#pragma once

#include "app/ui/file_dialog.hpp"
#include "app/workbench/errand.hpp"
#include "app/workbench/reloader.hpp"

namespace kinescope {

/// What is wrong with the robot's files, and the questions that can mend it.
class ProblemsPanel {
 public:
  void draw(Workbench& bench, const Reloader& reloader);
  /// Call it every frame.
  void draw_dialogs(Workbench& bench, Reloader& reloader);

 private:
  void draw_missing_files(const Workbench& bench, const std::vector<ModelProblem>& problems);
  void ask_for_argument(Workbench& bench);

  Errand<std::shared_ptr<const Robot>, std::vector<ModelProblem>> problems_{Jobs::Manner::quiet};
  ui::FileDialog folder_dialog_{"Choose the folder of the package or of its meshes",
                                ui::FileDialog::Purpose::choose_folder,
                                {".stl", ".dae", ".obj", ".ply", ".gltf", ".glb"}};
  std::string argument_;
};

}  // namespace kinescope
