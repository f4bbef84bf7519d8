#include "engine/simulation/tape.hpp"

#include <algorithm>
#include <cmath>

namespace kinescope {

void Tape::add(Instant instant) {
  instants_.resize(empty() ? 0 : place_ + 1);
  instants_.push_back(std::move(instant));
  if (instants_.size() > most_moments) instants_.pop_front();
  place_ = instants_.size() - 1;
  thin_out();
}

/// Drops the states that leave the smallest gaps, so that those that are kept lie evenly.
void Tape::thin_out() {
  const Snapshot& newest = *now().state;
  const size_t budget =
      newest.q.memory() == Memory::device ? selected_gpu().memory_bytes / 32 : size_t{96} << 20;
  const size_t most =
      std::max<size_t>(budget / (newest.q.size() + newest.v.size() + newest.diverged.size()), 2);
  std::vector<Instant*> kept;
  for (Instant& instant : instants_) {
    if (instant.state) kept.push_back(&instant);
  }
  if (kept.size() <= most) return;
  const auto gap = [&](size_t i) { return kept[i + 1]->moment->time - kept[i - 1]->moment->time; };
  size_t dropped = 1;
  for (size_t i = 2; i + 1 < kept.size(); ++i) dropped = gap(i) < gap(dropped) ? i : dropped;
  kept[dropped]->state.reset();
}

void Tape::seek(double time) {
  const auto distance = [&](const Instant& instant) {
    return instant.state ? std::abs(instant.moment->time - time) : HUGE_VAL;
  };
  if (!empty()) place_ = std::ranges::min_element(instants_, {}, distance) - instants_.begin();
}

bool Tape::shift(int way) {
  for (size_t i = place_ + way; i < instants_.size(); i += way) {
    if (!instants_[i].state) continue;
    place_ = i;
    return true;
  }
  return false;
}

}  // namespace kinescope
