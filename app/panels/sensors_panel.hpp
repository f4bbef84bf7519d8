#pragma once

#include "app/panels/capture_dialog.hpp"
#include "app/workbench/sensor_editor.hpp"

namespace kinescope {

/// The sensors, the buttons that add them and use their captures, and the selected one's settings.
class SensorsPanel {
 public:
  void draw(Workbench& bench, Sensing& sensing);
  /// Call it every frame, whichever tab is forward.
  void draw_dialogs(Workbench& bench, const Sensing& sensing);

 private:
  void draw_actions(Workbench& bench, const Sensing& sensing);
  void draw_optics(const Workbench& bench, Sensor& sensor);

  bool shows_chain_ = false;  ///< In place of the other settings.
  /// Why an edit was not made, for as long as that sensor is as it was.
  std::optional<std::pair<Sensor, std::string>> refusal_;
  CaptureDialog exporter_;
  ui::FileDialog photo_dialog_{"Run the chain on an image", ui::FileDialog::Purpose::open,
                               photo_extensions()};
};

// Its parts, each in a file of its name.
/// The optics and the rate. They may be left impossible.
void draw_optics_fields(const Workbench& bench, Sensor& sensor);
/// The selected sensor's stages and launches, and the selected stage's parameters.
void draw_chain_editor(Workbench& bench, Sensing& sensing);

}  // namespace kinescope
