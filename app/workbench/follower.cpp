#include "app/workbench/follower.hpp"

namespace kinescope {

void Follower::follow() {
  if (is_live_) bench_.is_animated = true;
}

}  // namespace kinescope
