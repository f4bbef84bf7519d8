#pragma once

#include "app/ui/widgets.hpp"
#include "app/workbench/workbench.hpp"

namespace kinescope {

/// Position, velocity, acceleration and torque against their limits, on one time axis.
class Plots {
 public:
  void draw(Workbench& bench);

 private:
  void draw_plot(Workbench& bench, Quantity quantity, ImVec2 size);

  ui::Range time_{0, 1};
  double duration_ = 0;
};

}  // namespace kinescope
