#pragma once

#include <functional>
#include <numeric>
#include <optional>
#include <string>
#include <vector>

#include "kernels/runtime/precision.hpp"

namespace kinescope {

/// Whether an item's numbers belong to the robot's joints, as q or as v does, or are a rigid
/// transform's 4×4 matrix.
enum class Space { other, positions, velocities, poses };

/// What an array has a row for.
enum class Rows {
  each_item,
  each_series,  ///< Each run of consecutive items, as a trajectory's goal is.
  one,          ///< The whole batch, as its maximum is.
  swapped,      ///< Each item, but with the batch on axis 1, after the item's first axis.
};

/// One of a kernel's arrays.
struct Port {
  std::string name;
  std::vector<size_t> shape{};  ///< Of one item. Empty is a single number.
  Space space = Space::other;
  Rows rows = Rows::each_item;
  size_t unread = 0;  ///< Numbers of each row that the kernel passes over.
  /// Where benchmarks and tests draw this input from.
  double low = -1;
  double high = 1;
  /// In place of those, if not any numbers will do: that many random rows, batch-first.
  std::function<std::vector<double>(size_t rows, unsigned seed)> draw{};
  /// The share of rows that checks pass over, if a few random inputs leave this output no correct
  /// digits.
  double singular_share = 0;
  std::optional<Precision> storage{};  ///< If it is the same whatever the kernel's precision.

  /// Numbers in one item.
  size_t width() const {
    return std::reduce(shape.begin(), shape.end(), size_t{1}, std::multiplies());
  }
};

/// How an array holds its items.
enum class Layout {
  batch_first,  ///< Item after item, as users' arrays are.
  batch_last,   ///< Every item's first number, then every item's second: a structure of arrays.
};

constexpr std::string_view to_string(Layout layout) {
  return layout == Layout::batch_first ? "batch-first" : "batch-last";
}

}  // namespace kinescope
