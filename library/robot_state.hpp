#pragma once

#include "engine/motion/workspace.hpp"
#include "library/api.hpp"

namespace kinescope::v1 {

struct Robot::State {
  Workspace workspace;
  std::shared_ptr<const kinescope::Robot> loaded;  ///< The same for all that `with` makes of one.
};

}  // namespace kinescope::v1
