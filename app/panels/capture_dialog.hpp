#pragma once

#include "app/ui/file_dialog.hpp"
#include "app/workbench/sensing.hpp"

namespace kinescope {

/// Asks what to write of a capture, and where.
class CaptureDialog {
 public:
  /// It keeps that capture, however the robot moves meanwhile.
  void show(const Capture& capture);
  void draw(const Sensing& sensing);

 private:
  /// Whether the user may go on.
  bool draw_settings();

  std::optional<Capture> capture_;
  std::vector<Product> products_;
  CaptureExport options_;
  std::optional<ui::FileDialog> dialog_;  ///< Its formats depend on the capture.
  std::filesystem::path folder_;
};

}  // namespace kinescope
