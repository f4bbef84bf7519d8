#pragma once

#include <chrono>
#include <mutex>

namespace kinescope {

/// Held while timing and while drawing, so that the two do not overlap. Whoever is waiting goes
/// next, so neither starves the other. A caller whose patience runs out goes on without it.
inline std::unique_lock<std::timed_mutex> take_quiet_turn(
    std::chrono::milliseconds patience = std::chrono::hours(1)) {
  static std::mutex queue;
  static std::timed_mutex turn;
  const std::scoped_lock next(queue);
  return {turn, patience};
}

}  // namespace kinescope
