#pragma once

#include <algorithm>
#include <cmath>
#include <functional>
#include <vector>

// Statistics of a long log, from a sample of it.

namespace kinescope {

/// What a function gives at a few thousand places, spread evenly from 0 up to `count`.
inline std::vector<double> probed(size_t count, const std::function<double(size_t)>& at) {
  constexpr size_t most = 4096;
  std::vector<double> samples(std::min(count, most));
  for (size_t k = 0; k < samples.size(); ++k) samples[k] = at(k * count / samples.size());
  return samples;
}

/// Zero if there are none.
inline double percentile(std::vector<double> samples, double share) {
  if (samples.empty()) return 0;
  const auto place = samples.begin() + std::lround(share * (samples.size() - 1));
  std::ranges::nth_element(samples, place);
  return *place;
}

}  // namespace kinescope
