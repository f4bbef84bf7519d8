#pragma once

#include "app/workbench/workbench.hpp"

namespace kinescope {

/// What the Control tab's controls do. It draws nothing.
class Optimiser {
 public:
  explicit Optimiser(Workbench& bench) : bench_(bench) {}

 private:
  Workbench& bench_;
};

}  // namespace kinescope
