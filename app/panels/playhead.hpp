#pragma once

#include "app/ui/plot.hpp"
#include "app/workbench/playback.hpp"

namespace kinescope {

/// On the current plot, where dragging it seeks.
inline void draw_playhead(Playback& playback, double duration) {
  double time = playback.progress() * duration;
  if (ui::drag_playhead(time)) playback.seek(time / duration);
}

}  // namespace kinescope
