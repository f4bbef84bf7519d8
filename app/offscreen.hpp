#pragma once

#include "app/interface.hpp"
#include "app/view/egl_context.hpp"

namespace kinescope {

/// Hosts the interface with no display, for screenshots and for tests.
class Offscreen {
 public:
  Offscreen(Workbench& bench, glm::ivec2 size);

  /// Runs a frame as if `seconds` had passed, without painting the panels.
  void step(double seconds = 1.0 / 60);
  /// Runs and paints one. Returns the time that took.
  double frame(double seconds = 1.0 / 60);
  /// Waits for the workers and for the layout to settle, then reads the picture.
  Image capture();

  Interface& interface() { return interface_; }

 private:
  Workbench& bench_;
  EglContext context_;
  RenderTarget target_;
  Interface interface_;
};

}  // namespace kinescope
