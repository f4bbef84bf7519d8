#pragma once

#include <array>
#include <vector>

#include "kernels/trajectory/time_scaling.hpp"

// Cubic splines with continuous second derivatives, for plain and for traced numbers.
namespace kinescope {

inline double if_negative(double test, double then, double otherwise) {
  return test < 0 ? then : otherwise;
}

enum class SplineEnds {
  at_rest,     ///< No slope.
  natural,     ///< No curvature.
  not_a_knot,  ///< The two outer pieces are one cubic, which suits samples of a smooth curve.
};

/// The weights of an unknown and of its neighbours, and what they sum to.
template <class Number>
struct TridiagonalRow {
  Number before, own, after, sum;
};

/// Eliminates downward through row_of(i), then substitutes upward.
template <class Number, class RowOf>
std::vector<Number> solve_tridiagonal(size_t count, const RowOf& row_of) {
  std::vector<Number> upper(count);
  std::vector<Number> solution(count);
  for (size_t i = 0; i < count; ++i) {
    const auto [before, own, after, sum] = row_of(i);
    const size_t above = i > 0 ? i - 1 : 0;
    const Number scale = 1 / (own - before * upper[above]);
    solution[i] = (sum - before * solution[above]) * scale;
    upper[i] = after * scale;
  }
  for (size_t i = count - 1; i-- > 0;) solution[i] = solution[i] - upper[i] * solution[i + 1];
  return solution;
}

/// The slope at each knot. `lengths` are of the pieces between them.
template <class Number>
std::vector<Number> spline_slopes(const std::vector<Number>& lengths,
                                  const std::vector<Number>& values, SplineEnds ends) {
  const size_t last = lengths.size();
  std::vector<Number> chords(last);
  for (size_t i = 0; i < last; ++i) chords[i] = (values[i + 1] - values[i]) * (1 / lengths[i]);
  if (last == 1 && ends != SplineEnds::at_rest) return {chords[0], chords[0]};

  // The weights of an end's own slope and of its neighbour's, and what they sum to.
  const auto end_row = [&](size_t outer, size_t inner) -> std::array<Number, 3> {
    if (ends == SplineEnds::at_rest) return {1, 0, 0};
    if (ends == SplineEnds::natural || last < 3) return {2, 1, 3 * chords[outer]};
    const Number& near = lengths[outer];
    const Number& far = lengths[inner];
    const Number both = near + far;
    return {far, both,
            ((near + 2 * both) * far * chords[outer] + near * near * chords[inner]) / both};
  };

  return solve_tridiagonal<Number>(last + 1, [&](size_t i) -> TridiagonalRow<Number> {
    if (i == 0) {
      const auto [own, after, sum] = end_row(0, 1);
      return {0, own, after, sum};
    }
    if (i == last) {
      const auto [own, before, sum] = end_row(last - 1, last - 2);
      return {before, own, 0, sum};
    }
    return {lengths[i], 2 * (lengths[i - 1] + lengths[i]), lengths[i - 1],
            (3 * lengths[i]) * chords[i - 1] + (3 * lengths[i - 1]) * chords[i]};
  });
}

/// One piece, over u from 0 to 1. Its slopes are by u.
template <class Number>
struct Cubic {
  Number from, to, slope_from, slope_to;

  /// The value and its two derivatives. Both ends are exact.
  Progress<Number> at(const Number& u) const {
    const Number rest = 1 - u;
    const Number chord = to - from;
    const Number early = slope_from - chord;
    const Number late = slope_to - chord;
    const Number side = u - rest;
    const Number bow = early * (u * rest * rest) - late * (u * u * rest);
    return {if_negative(side, from, to) + (bow + if_negative(side, u, -rest) * chord),
            chord + early * (rest * (1 - 3 * u)) + late * (u * (3 * u - 2)),
            early * (6 * u - 4) + late * (6 * u - 2)};
  }
};

}  // namespace kinescope
