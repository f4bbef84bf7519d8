#pragma once

#include "app/workbench/workbench.hpp"

namespace kinescope {

/// Tool, payload, wrench, mounting, gravity and rotors.
class SetupPanel {
 public:
  /// True if the user asks to see the loads.
  bool draw(Workbench& bench);

 private:
  void draw_tool(Workbench& bench);

  /// An offset makes a new robot, which is too slow for each frame of a drag.
  std::optional<ToolOffset> dragged_;
};

}  // namespace kinescope
