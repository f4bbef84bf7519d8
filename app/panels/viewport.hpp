#pragma once

#include "app/view/renderer.hpp"
#include "app/workbench/workbench.hpp"

namespace kinescope {

/// The 3D view, and the mouse's hold on its camera.
class Viewport {
 public:
  void draw(Workbench& bench);

  /// Fits the selected link, or else the whole move, at the next draw.
  void request_framing() { wants_framing_ = true; }
  Layers& layers() { return shot_.layers; }
  const Camera& camera() const { return shot_.camera; }
  DrawPath path() const { return renderer_.path(); }

 private:
  void handle_input(Workbench& bench, glm::vec2 pixels_a_point);

  Renderer renderer_;
  Shot shot_;
  std::filesystem::path framed_robot_;
  bool wants_framing_ = false;
};

}  // namespace kinescope
