#pragma once

#include <cmath>

namespace kinescope::vector {

using std::fabs, std::fma, std::pow;

#include "kernels/vector/elements.cuh"

enum class Pattern { map, reduce, swap };

/// What one vector kernel does, in the terms that both devices work from.
struct Recipe {
  Pattern pattern = Pattern::map;
  Operation operation = Operation::copy;
  size_t inputs = 1;
  double number = 0;  ///< Stands in for a second input.

  // A map takes rows of `from` numbers to rows of `to`: the first `kept`, and then zeros.
  // A swap has rows of `from` elements, each of `element` numbers.
  size_t from = 1;
  size_t to = 1;
  size_t kept = 1;
  size_t element = 1;
};

}  // namespace kinescope::vector
