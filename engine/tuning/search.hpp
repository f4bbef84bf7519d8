#pragma once

#include <random>
#include <set>

#include "engine/tuning/record.hpp"

namespace kinescope {

enum class Strategy { budgeted, exhaustive };

/// Chooses which tunings to try. It times nothing itself.
///
/// The budgeted search samples the space at random, then takes the fastest tuning that it has not
/// yet explored and tries every value of each knob from there, until that stops paying.
class Search {
 public:
  Search(std::vector<Knob> knobs, const Tuning& start, Strategy strategy, unsigned seed);

  size_t space_size() const { return space_.size(); }
  /// Tunings that have not been tried. None once the search is over.
  std::vector<Tuning> propose(std::span<const Trial> trials);

 private:
  std::vector<Tuning> neighbours_of_the_best(std::span<const Trial> trials);

  std::vector<Knob> knobs_;
  std::vector<Tuning> space_;  ///< Shuffled, so that a drifting clock favours no part of it.
  size_t samples_;
  size_t sampled_ = 0;
  std::set<Tuning> explored_;
  double best_ = 0;
  int fruitless_ = 0;
};

/// How many knobs differ.
int distance(const Tuning& a, const Tuning& b, std::span<const Knob> knobs);

}  // namespace kinescope
