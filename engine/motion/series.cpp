#include "engine/motion/series.hpp"

#include <algorithm>
#include <cmath>

#include "kernels/runtime/cpu_workers.hpp"

namespace kinescope {
namespace {

constexpr Series::Extremes none{HUGE_VAL, -HUGE_VAL};

/// In this order, std::min and std::max pass over NaN.
Series::Extremes widened(const Series::Extremes& extremes, const Series::Extremes& by) {
  return {std::min(extremes.low, by.low), std::max(extremes.high, by.high)};
}

}  // namespace

Series::Series(std::span<const double> numbers, size_t rows)
    : numbers_(numbers),
      width_(numbers.size() / rows),
      blocks_(rows / block),
      of_blocks_(blocks_ * width_) {
  static const CpuWorkers workers;
  workers.split(blocks_, 1024, [&](size_t first, size_t end) {
    std::vector<Extremes> own(width_);
    for (size_t index = first; index < end; ++index) {
      std::ranges::fill(own, none);
      for (size_t i = index * block; i < (index + 1) * block; ++i) {
        for (size_t k = 0; k < width_; ++k) own[k] = widened(own[k], {row(i)[k], row(i)[k]});
      }
      for (size_t k = 0; k < width_; ++k) of_blocks_[k * blocks_ + index] = own[k];
    }
  });
  for (size_t k = 0; k < width_; ++k) of_columns_.push_back(extremes(k, 0, rows));
}

Series::Extremes Series::extremes(size_t column, size_t first, size_t end) const {
  Extremes found = none;
  for (size_t i = first; i < end;) {
    const bool is_whole = i % block == 0 && i + block <= end;
    found = widened(found, is_whole ? of_blocks_[column * blocks_ + i / block]
                                    : Extremes{row(i)[column], row(i)[column]});
    i += is_whole ? block : 1;
  }
  return found;
}

}  // namespace kinescope
