#include "kernels/optimiser/curve.hpp"

#include <algorithm>
#include <cmath>
#include <complex>
#include <numbers>
#include <numeric>

namespace kinescope::optimiser {
namespace {

using std::numbers::pi;

double length_of(const std::vector<double>& way) {
  return std::sqrt(std::inner_product(way.begin(), way.end(), way.begin(), 0.0));
}

}  // namespace

std::vector<std::array<double, 4>> shapes_at(double s, int term_count) {
  std::vector<std::array<double, 4>> shapes(term_count);
  shapes[0] = {1, 0, 0, 0};
  shapes[1] = {s, 1, 0, 0};
  const std::complex<double> turn = std::polar(1.0, pi * s);
  std::complex<double> phase = turn;
  for (int k = 2; k < term_count; ++k, phase *= turn) {
    const double rate = pi * (k - 1);
    shapes[k] = {phase.imag(), rate * phase.real(), -rate * rate * phase.imag(),
                 -rate * rate * rate * phase.real()};
  }
  return shapes;
}

Curve Curve::near(const Points& points, int term_count) {
  const size_t width = points[0].size();
  Points ways;
  double length = 0;
  for (size_t i = 1; i < points.size(); ++i) {
    std::vector<double> way(width);
    std::ranges::transform(points[i], points[i - 1], way.begin(), std::minus());
    length += length_of(way);
    if (length_of(way) > 0) ways.push_back(std::move(way));
  }

  Curve curve{term_count, std::vector<float>(width * term_count)};
  for (size_t row = 0; row < width; ++row) {
    curve.terms[row * term_count] = points.front()[row];
    curve.terms[row * term_count + 1] = points.back()[row] - points.front()[row];
  }
  // Each corner adds the Fourier series of a plucked string. Its high terms fade, as they would
  // ring if they were cut off.
  double s = 0;
  for (size_t i = 1; i < ways.size(); ++i) {
    const double before = length_of(ways[i - 1]) / length;
    const double after = length_of(ways[i]) / length;
    const auto shapes = shapes_at(s += before, term_count);
    for (int k = 2; k < term_count; ++k) {
      const double fade = 1 - std::pow(1.0 * k / term_count, 2);
      const double share = fade * 2 * shapes[k][0] / std::pow(pi * (k - 1), 2);
      for (size_t row = 0; row < width; ++row)
        curve.terms[row * term_count + k] +=
            share * (ways[i - 1][row] / before - ways[i][row] / after);
    }
  }
  return curve;
}

std::vector<double> Curve::at(double s, int order) const {
  const auto shapes = shapes_at(s, term_count);
  std::vector<double> q(width());
  for (size_t row = 0; row < q.size(); ++row) {
    for (int k = 0; k < term_count; ++k) q[row] += terms[row * term_count + k] * shapes[k][order];
  }
  return q;
}

/// Such knots are as far apart as the root of the distance. That is in proportion to the step in s
/// if the step is in proportion to the speed.
Points Curve::waypoints(int pieces) const {
  const int steps = 4 * pieces;
  std::vector<double> speeds(steps);
  for (int i = 0; i < steps; ++i) speeds[i] = length_of(at((i + 0.5) / steps, 1));
  const double slowest = 0.1 * std::ranges::max(speeds) + 1e-30;
  std::vector<double> crowding{0};
  for (const double speed : speeds)
    crowding.push_back(crowding.back() + 1 / std::max(speed, slowest));

  Points points{at(0)};
  for (int piece = 1, i = 0; piece < pieces; ++piece) {
    const double wanted = crowding.back() * piece / pieces;
    while (crowding[i + 1] < wanted) ++i;
    points.push_back(at((i + (wanted - crowding[i]) / (crowding[i + 1] - crowding[i])) / steps));
  }
  points.push_back(at(1));
  return points;
}

}  // namespace kinescope::optimiser
