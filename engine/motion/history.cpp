#include "engine/motion/history.hpp"

#include <set>

namespace kinescope {

void History::record(const Workspace& workspace) {
  if (workspace == states_[position_]) return;
  states_.erase(states_.begin() + position_ + 1, states_.end());
  states_.push_back(workspace);

  // Steps are small, but each robot that they keep alive holds its meshes.
  constexpr size_t most_steps = 1000;
  constexpr size_t most_robots = 12;
  const auto robots = [this] {
    std::set<const Robot*> held;
    for (const Workspace& state : states_) held.insert(state.robot.get());
    return held.size();
  };
  while (states_.size() > most_steps || robots() > most_robots) states_.pop_front();
  position_ = states_.size() - 1;
}

}  // namespace kinescope
