#pragma once

#include "app/ui/widgets.hpp"

namespace kinescope {

/// The words beside marks in the 3D view. They wait until all else is drawn, so that they can lie
/// over it, and keep clear of the gizmo and of each other.
class ViewLabels {
 public:
  void add(glm::vec2 point, std::string_view words, ImVec4 ink);
  void keep_clear(const ui::Area& handle) { handles_.push_back(handle); }
  /// Draws those of this frame, and forgets them. Each is a landmark, as in "Label Goal".
  void flush(const ui::Area& view);

 private:
  struct Label {
    glm::vec2 point;
    std::string words;
    ImVec4 ink;
  };

  ui::Area place_for(glm::vec2 point, glm::vec2 size, const ui::Area& view,
                     std::span<const ui::Area> placed) const;

  std::vector<Label> labels_;
  std::vector<ui::Area> handles_;
};

}  // namespace kinescope
