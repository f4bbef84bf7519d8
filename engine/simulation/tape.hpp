#pragma once

#include <deque>

#include "engine/simulation/live_simulation.hpp"

namespace kinescope {

/// A simulation's recent past, and a place in it. Every moment is kept for the plots, but only as
/// many states as fit in a budget, and the place is always at one of those.
class Tape {
 public:
  static constexpr size_t most_moments = 4096;

  bool empty() const { return instants_.empty(); }
  const std::deque<Instant>& instants() const { return instants_; }
  const Instant& now() const { return instants_[place_]; }
  size_t place() const { return place_; }

  void clear() { *this = {}; }
  /// It replaces all that follows the place.
  void add(Instant instant);
  void seek(double time);
  /// To the next state that is kept, one way or the other. False if there is none.
  bool shift(int way);

 private:
  void thin_out();

  std::deque<Instant> instants_;
  size_t place_ = 0;
};

}  // namespace kinescope
