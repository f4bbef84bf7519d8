#pragma once

#include "app/workbench/errand.hpp"
#include "app/workbench/workbench.hpp"
#include "engine/motion/loads.hpp"

namespace kinescope {

/// Which joint of the move or the log saturates first, when, and what its torque is made of.
class LoadsPanel {
 public:
  void draw(Workbench& bench);

  /// As they are shown.
  std::span<const JointLoads> joints() const;

 private:
  struct Found {
    std::shared_ptr<const Robot> robot;
    double duration = 0;
    std::vector<JointLoads> joints{};
    std::string problem{};  ///< In place of those.
  };

  Errand<std::uint64_t, Found> errand_{Jobs::Manner::quiet};
};

}  // namespace kinescope
