#pragma once

#include "engine/motion/workspace.hpp"
#include "library/api.hpp"

namespace kinescope::v1 {

struct Robot::State {
  Workspace workspace;
};

}  // namespace kinescope::v1
