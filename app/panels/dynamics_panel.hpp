#pragma once

#include "app/ui/file_dialog.hpp"
#include "app/workbench/workbench.hpp"

namespace kinescope {

/// The simulation's drive, world, ensemble and overlays.
class DynamicsPanel {
 public:
  void draw(Workbench& bench, size_t robots_drawn);

 private:
  void draw_export(Workbench& bench);

  ui::FileDialog dialog_{"Export rollouts", ui::FileDialog::Purpose::save, {".npz", ".csv"}};
  double export_duration_ = 1;
};

}  // namespace kinescope
