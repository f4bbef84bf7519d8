#pragma once

#include <memory>

#include "app/ui/file_dialog.hpp"

namespace kinescope {

class Workbench;

/// Asks where to record the window, and records it until the user stops that or quits.
class RecordDialog {
 public:
  bool is_recording() const { return take_ != nullptr; }
  /// Asks, or stops.
  void toggle();
  /// Call it once in each frame.
  void draw(Workbench& bench);

 private:
  struct Take;

  void stop(Workbench& bench);

  ui::FileDialog dialog_{"Record the window", ui::FileDialog::Purpose::save, {".mkv", ".mp4"}};
  std::shared_ptr<Take> take_;
};

}  // namespace kinescope
