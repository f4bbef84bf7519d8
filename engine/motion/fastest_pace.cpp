#include "engine/motion/fastest_pace.hpp"

#include <algorithm>
#include <cmath>

#include "kernels/runtime/registry.hpp"

namespace kinescope {
namespace {

/// About how many times over the joints' rates along a piece could change.
double sharpness_of(const Path& path, const Tree& tree, double begin, double end) {
  std::vector<double> q(tree.position_count), v(tree.velocity_count), a(tree.velocity_count);
  double slowest = unlimited;
  double sharpest = 0;
  for (const double share : {0.0, 0.25, 0.5, 0.75, 1.0}) {
    path.state_at({std::lerp(begin, end, share), end - begin, 0}, {q, v, a});
    slowest = std::min(slowest, std::inner_product(v.begin(), v.end(), v.begin(), 1e-300));
    sharpest = std::max(sharpest, std::inner_product(a.begin(), a.end(), a.begin(), 0.0));
  }
  return std::sqrt(sharpest / slowest);
}

/// With a point at each knot.
std::vector<double> grid_of(const Path& path, const Tree& tree) {
  const std::vector<double>& knots = path.knots();
  const size_t pieces = knots.size() - 1;

  std::vector<double> grid;
  for (size_t i = 0; i < pieces; ++i) {
    const size_t fewest =
        path.is_sampled()
            ? 4
            : std::clamp(256 * sharpness_of(path, tree, knots[i], knots[i + 1]), 32.0, 256.0);
    const size_t steps = std::max<size_t>(fewest, 1024 * (knots[i + 1] - knots[i]));
    for (size_t k = 0; k < steps; ++k)
      grid.push_back(std::lerp(knots[i], knots[i + 1], 1.0 * k / steps));
  }
  grid.push_back(1);
  return grid;
}

/// low <= a s'' + b s'^2 <= high
struct Row {
  double a, b, low, high;
};

/// What each coordinate needs along the path, at a unit rate and for a unit acceleration.
struct Demands {
  std::vector<double> v, a, gravity, to_accelerate, to_move;

  Demands(const Path& path, const std::vector<double>& grid, MotionKernels& kernels) {
    std::vector<double> q(grid.size() * kernels.tree().position_count);
    const std::vector<double> zeros(grid.size() * kernels.tree().velocity_count);
    v = a = zeros;
    const StateRows states{q, v, a, grid.size()};
    for (size_t i = 0; i < grid.size(); ++i) path.state_at({grid[i], 1, 0}, states.row(i));
    gravity = kernels.torques(q, zeros, zeros);
    to_accelerate = kernels.torques(q, zeros, v);
    to_move = kernels.torques(q, v, a);
  }
};

}  // namespace

Pace fastest_pace(const Path& path, const std::vector<Limits>& limits, MotionKernels& kernels) {
  std::vector<double> grid = grid_of(path, kernels.tree());
  const size_t points = grid.size();
  const size_t width = limits.size();
  const Demands demands(path, grid, kernels);
  std::vector<size_t> moving;
  std::vector<size_t> driven;
  for (size_t k = 0; k < width; ++k) {
    bool moves = false;
    bool holds = limits[k].effort < unlimited;
    for (size_t at = k; at < demands.v.size(); at += width) {
      moves |= demands.v[at] != 0;
      holds &= std::abs(demands.gravity[at]) < limits[k].effort;
    }
    if (moves) moving.push_back(k);
    if (holds) driven.push_back(k);
  }

  std::array<std::vector<double>, 4> columns;
  const auto add = [&](const Row& row) {
    for (size_t i = 0; const double number : {row.a, row.b, row.low, row.high})
      columns[i++].push_back(number);
  };
  for (size_t first = 0; first < demands.v.size(); first += width) {
    double hurry = 0;  // The velocity limits all bound the same number, so one row holds them.
    for (const size_t k : moving) {
      hurry = std::max(hurry, std::abs(demands.v[first + k]) / limits[k].velocity);
      add({demands.v[first + k], demands.a[first + k], -limits[k].acceleration,
           limits[k].acceleration});
    }
    add({0, hurry * hurry, -1, 1});
    for (const size_t k : driven) {
      const double load = demands.gravity[first + k];
      add({demands.to_accelerate[first + k] - load, demands.to_move[first + k] - load,
           -limits[k].effort - load, limits[k].effort - load});
    }
  }

  std::vector<double> steps(points - 1);
  for (size_t i = 0; i < steps.size(); ++i) steps[i] = grid[i + 1] - grid[i];
  std::vector<double> rates(points);
  std::vector<double> times(points);
  const Subject subject{.tree = kernels.tree(), .item_shape = {points, columns[0].size() / points}};
  find_kernel("optimal-timing")
      .prepare(subject, {.threads = 1})
      ->run({std::array<const void*, 5>{columns[0].data(), columns[1].data(), columns[2].data(),
                                        columns[3].data(), steps.data()},
             std::array<void*, 2>{rates.data(), times.data()}, 1});
  return {std::move(grid), std::move(rates), std::move(times)};
}

}  // namespace kinescope
