#pragma once

#include "app/ui/widgets.hpp"
#include "app/view/picture_view.hpp"
#include "app/workbench/sensing.hpp"

namespace kinescope {

/// Two of the selected sensor's pictures, with their histograms and the values under the cursor.
class PreviewPanel {
 public:
  void draw(Workbench& bench, Sensing& sensing, const ExhibitBuffer& exhibits);

 private:
  /// Returns the place under the mouse.
  std::optional<glm::vec2> handle_mouse(const char* name, const ui::Area& area);
  void draw_picture(const ExhibitBuffer& exhibits, size_t side, const ui::Area& area);
  void draw_cursor(const ui::Area& area, glm::vec2 place) const;

  std::optional<PictureView> view_;  ///< Its shaders wait until they are wanted.
  // The part of both pictures that is shown. Places are shares of a picture, from its top left.
  glm::vec2 corner_{0};
  float span_ = 1;
  size_t zoomed_sensor_ = 0;
};

}  // namespace kinescope
