#pragma once

#include "app/workbench/workbench.hpp"

namespace kinescope {

/// What the Identify tab's controls do. It draws nothing.
class Identifier {
 public:
  explicit Identifier(Workbench& bench) : bench_(bench) {}

 private:
  Workbench& bench_;
};

}  // namespace kinescope
