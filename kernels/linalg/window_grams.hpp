#pragma once

#include <memory>

#include "kernels/linalg/dense.hpp"
#include "kernels/runtime/stream.hpp"

namespace kinescope::linalg {

/// A weighted sum of consecutive items, taken every `hop` items.
struct Window {
  std::vector<double> weights{1};
  size_t hop = 1;

  size_t count_in(size_t items) const {
    return items < weights.size() ? 0 : (items - weights.size()) / hop + 1;
  }
  size_t items_of(size_t windows) const { return (windows - 1) * hop + weights.size(); }
};

/// The normal equations of filtered rows: for each group, the sum over windows of z zᵀ. An item has
/// `width` numbers for each group. z is the window's sum of those, and then `extras` given numbers.
class WindowGrams {
 public:
  struct Shape {
    size_t groups = 0;
    size_t width = 0;
    size_t extras = 0;

    size_t size() const { return width + extras; }
  };

  /// By cuBLAS on a GPU's stream, and otherwise by Eigen on that many threads.
  static std::unique_ptr<WindowGrams> make(const Shape& shape, const Window& window,
                                           const Stream& stream, int threads);
  virtual ~WindowGrams() = default;

  /// `items` are on the device. The others are on the host, by window and then by group. Each z is
  /// multiplied by its factor.
  virtual void add(const double* items, std::span<const double> extras,
                   std::span<const double> factors) = 0;
  virtual std::vector<Dense> sums() const = 0;
};

}  // namespace kinescope::linalg
