#include "engine/tuning/search.hpp"

#include <algorithm>

namespace kinescope {

Search::Search(std::vector<Knob> knobs, const Tuning& start, Strategy strategy, unsigned seed)
    : knobs_(std::move(knobs)), space_{start} {
  for (const Knob& knob : knobs_) {
    std::vector<Tuning> wider;
    for (Tuning tuning : space_) {
      for (const int value : knob.values) {
        tuning.*knob.member = value;
        wider.push_back(tuning);
      }
    }
    space_ = std::move(wider);
  }
  std::ranges::shuffle(space_, std::mt19937(seed));
  constexpr size_t budgeted_samples = 64;
  samples_ =
      strategy == Strategy::exhaustive ? space_.size() : std::min(space_.size(), budgeted_samples);
}

std::vector<Tuning> Search::propose(std::span<const Trial> trials) {
  constexpr size_t at_once = 16;
  constexpr int patience = 8;
  std::vector<Tuning> next;
  while (next.empty() && fruitless_ < patience) {
    if (sampled_ < samples_) {
      const size_t end = std::min(samples_, sampled_ + at_once);
      next.assign(space_.begin() + sampled_, space_.begin() + end);
      sampled_ = end;
    } else {
      next = neighbours_of_the_best(trials);
    }
    std::erase_if(next, [&](const Tuning& tuning) {
      return std::ranges::count(trials, tuning, &Trial::tuning) > 0;
    });
  }
  return next;
}

std::vector<Tuning> Search::neighbours_of_the_best(std::span<const Trial> trials) {
  const Trial* from = nullptr;
  for (const Trial& trial : trials) {
    if (trial.verdict != Verdict::correct || explored_.contains(trial.tuning)) continue;
    if (from == nullptr || trial.seconds < from->seconds) from = &trial;
  }
  const bool is_better = from != nullptr && (explored_.empty() || from->seconds < 0.995 * best_);
  fruitless_ = is_better ? 0 : fruitless_ + 1;
  if (from == nullptr) return {};
  if (is_better) best_ = from->seconds;
  explored_.insert(from->tuning);

  std::vector<Tuning> near;
  std::ranges::copy_if(space_, std::back_inserter(near), [&](const Tuning& tuning) {
    return distance(tuning, from->tuning, knobs_) == 1;
  });
  return near;
}

int distance(const Tuning& a, const Tuning& b, std::span<const Knob> knobs) {
  return std::ranges::count_if(knobs,
                               [&](const Knob& knob) { return a.*knob.member != b.*knob.member; });
}

}  // namespace kinescope
