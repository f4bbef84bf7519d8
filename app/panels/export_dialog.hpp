#pragma once

#include "app/ui/file_dialog.hpp"
#include "app/workbench/workbench.hpp"

namespace kinescope {

/// Asks where to write the trajectory, and for an override if it breaks a limit.
class ExportDialog {
 public:
  void show(const Workbench& bench);
  void draw(Workbench& bench);

 private:
  ui::FileDialog dialog_{"Export the trajectory", ui::FileDialog::Purpose::save, {".csv", ".npz"}};
  bool ignore_limits_ = false;
};

}  // namespace kinescope
