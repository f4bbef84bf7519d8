#pragma once

#include "app/workbench/workbench.hpp"

namespace kinescope {

/// What the Smooth tab's controls do. It draws nothing.
class Smoother {
 public:
  explicit Smoother(Workbench& bench) : bench_(bench) {}

 private:
  Workbench& bench_;
};

}  // namespace kinescope
