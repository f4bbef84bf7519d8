#pragma once

#include <future>

#include "app/workbench/workbench.hpp"
#include "kernels/runtime/telemetry.hpp"

namespace kinescope {

/// The choice of device, and its properties, live state and measured ceilings.
class GpuPanel {
 public:
  void draw(Workbench& bench);

 private:
  void draw_live_state(Workbench& bench);

  std::future<Telemetry> next_;
  std::optional<Telemetry> latest_;
  double asked_at_ = 0;
};

}  // namespace kinescope
