#pragma once

#include <mutex>

namespace kinescope {

/// Held while timing and while drawing, so that the two never overlap. Whoever is waiting goes
/// next, so neither starves the other.
inline std::unique_lock<std::mutex> take_quiet_turn() {
  static std::mutex queue;
  static std::mutex turn;
  const std::scoped_lock next(queue);
  return std::unique_lock(turn);
}

}  // namespace kinescope
