#pragma once

#include "app/ui/file_dialog.hpp"
#include "app/workbench/workbench.hpp"

namespace kinescope {

/// Asks where to write the trajectory, and for an override if it breaks a limit. While the
/// simulation is shown, it asks for that instead.
class ExportDialog {
 public:
  void show(const Workbench& bench);
  void draw(Workbench& bench);

 private:
  ui::FileDialog dialog_{"Export the trajectory", ui::FileDialog::Purpose::save, {".csv", ".npz"}};
  ui::FileDialog rollouts_dialog_{
      "Export rollouts", ui::FileDialog::Purpose::save, {".npz", ".csv"}};
  bool ignore_limits_ = false;
  double rollout_duration_ = 1;
};

}  // namespace kinescope
