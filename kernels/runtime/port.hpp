#pragma once

#include <functional>
#include <numeric>
#include <string>
#include <vector>

namespace kinescope {

/// Whether an item's numbers belong to the robot's joints, as q or as v does.
enum class Space { other, positions, velocities };

/// One of a kernel's arrays.
struct Port {
  std::string name;
  std::vector<size_t> shape{};  ///< Of one item. Empty is a single number.
  Space space = Space::other;
  /// An input with a row for each series of consecutive items, such as a trajectory's goal.
  bool per_series = false;
  /// Where benchmarks and tests draw this input from.
  double low = -1;
  double high = 1;

  /// Numbers in one item.
  int width() const { return std::reduce(shape.begin(), shape.end(), 1, std::multiplies()); }
};

/// How an array holds its items.
enum class Layout {
  batch_first,  ///< Item after item, as users' arrays are.
  batch_last,   ///< Every item's first number, then every item's second: a structure of arrays.
};

}  // namespace kinescope
