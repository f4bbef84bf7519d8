#pragma once

#include <set>

#include "app/ui/file_dialog.hpp"

namespace kinescope {

class Workbench;

/// Asks for a file and operations, and writes a header with the Kernels tab's settings.
class HeaderDialog {
 public:
  void show(const Workbench& bench);
  /// Call it every frame.
  void draw(Workbench& bench);

 private:
  bool draw_operations(const Workbench& bench);

  ui::FileDialog dialog_{
      "Generate a header", ui::FileDialog::Purpose::save, {".cuh", ".hpp", ".h"}};
  std::set<std::string> chosen_;
  double time_step_ = 0.001;
};

}  // namespace kinescope
