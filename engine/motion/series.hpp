#pragma once

#include <span>
#include <vector>

#include "engine/motion/motion_kernels.hpp"
#include "engine/motion/violation.hpp"

namespace kinescope {

/// A view of rows of numbers that finds the extremes of a long run of them quickly.
class Series {
 public:
  struct Extremes {
    double low;
    double high;
  };

  Series() = default;
  Series(std::span<const double> numbers, size_t rows);

  bool empty() const { return numbers_.empty(); }
  std::span<const double> row(size_t index) const {
    return numbers_.subspan(index * width_, width_);
  }
  /// Of the rows from `first` up to `end`, leaving out NaN. With none, low is above high.
  Extremes extremes(size_t column, size_t first, size_t end) const;

  /// Of all rows.
  Extremes extremes(size_t column) const { return of_columns_[column]; }

  /// Runs that begin and end at multiples of this are the quickest.
  static constexpr size_t block = 64;

 private:
  std::span<const double> numbers_;
  size_t width_ = 0;
  size_t blocks_ = 0;
  std::vector<Extremes> of_blocks_;  ///< Column after column.
  std::vector<Extremes> of_columns_;
};

/// A motion's rows, for plotting.
struct Curves {
  std::span<const double> time;  ///< The first need not be zero.
  Series q, v, a, tau;
  Series logged_effort{};

  /// Any quantity but jerk.
  const Series& of(Quantity quantity) const {
    return *std::array{&q, &v, &a, &a, &tau}[static_cast<size_t>(quantity)];
  }
};

inline Curves curves_of(std::span<const double> times, const Samples& samples) {
  const auto& [q, v, a, tau, count] = samples;
  return {times, {q.host(), count}, {v.host(), count}, {a.host(), count}, {tau.host(), count}};
}

}  // namespace kinescope
