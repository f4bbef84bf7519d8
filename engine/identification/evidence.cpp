#include "engine/identification/evidence.hpp"

#include <algorithm>
#include <cmath>
#include <random>

#include "engine/robot/coordinates.hpp"
#include "kernels/runtime/profiler.hpp"
#include "kernels/runtime/registry.hpp"
#include "kernels/runtime/typed_buffer.hpp"

namespace kinescope::identification {
namespace {

/// Below this speed, static friction may be holding a joint.
constexpr double slowest = 1e-3;
constexpr double near_a_stop = 1e-3;
/// Of a window's weight. A joint that only turns back is still for less.
constexpr double most_held = 0.1;

/// In each cell, or from the window about it where noise hides it.
double speed_at(const Cells& cells, size_t cell, size_t k) {
  const double own = cells.v[cell * cells.freedoms + k];
  const double hidden = 4 * cells.noise[k].cell_velocity;
  const size_t half = cells.window.weights.size() / 2;
  if (std::abs(own) > hidden || hidden < slowest) return own;
  const double wider = cell < half ? NAN : cells.filtered(cells.v, cell - half, k);
  return std::abs(wider) > 4 * cells.noise[k].velocity ? wider : 0;
}

/// A joint that comes to rest, or sets off, creeps too slowly for its friction to be known.
void rule_out_rests(std::vector<double>& held, size_t k, const Cells& cells) {
  const size_t n = cells.freedoms;
  for (size_t first = 0, i = 0; i <= cells.size(); ++i) {
    if (i < cells.size() && held[i * n + k] == 1) continue;
    const bool is_rest = i - first > cells.window.hop;
    for (; is_rest && first < i; ++first) held[first * n + k] = NAN;
    first = i + 1;
  }
}

void append_row(std::vector<double>& to, const std::vector<double>& rows, size_t width,
                size_t row) {
  to.insert(to.end(), rows.begin() + row * width, rows.begin() + (row + 1) * width);
}

}  // namespace

Evidence::Evidence(const Workspace& workspace, Cells averaged)
    : cells(std::move(averaged)),
      directions(cells.v.size()),
      moves(cells.freedoms),
      is_silent(cells.freedoms),
      used(cells.window.count_in(cells.size()) * cells.freedoms) {
  const profiler::Range range(profiler::Domain::work, "choose equations");
  const Tree& tree = workspace.robot->tree;
  const std::vector<Limits> limits = workspace.limits();
  const size_t n = cells.freedoms;
  std::vector<double> held(cells.v.size());
  std::vector<double> speeds(cells.size());

  for (const int link : tree.independent_joints()) {
    const Joint& joint = tree.links[link].joint;
    for (int k = joint.v_index; k < joint.v_index + joint.velocity_count(); ++k) {
      size_t moving = 0;
      double strongest = NAN;
      for (size_t i = 0; i < cells.size(); ++i) {
        speeds[i] = speed_at(cells, i, k);
        moving += std::abs(speeds[i]) > slowest ? 1 : 0;
        strongest = std::fmax(strongest, std::abs(cells.effort[i * n + k]));
      }
      moves[k] = moving > cells.window.weights.size() + cells.size() / 500;
      is_silent[k] = strongest == 0;

      for (size_t i = 0; i < cells.size(); ++i) {
        if (!moves[k]) speeds[i] = cells.v[i * n + k] = cells.a[i * n + k] = 0;
        // A joint that turns back within a cell goes each way for a part of it.
        const bool is_inner = cells.cutoff > 0 && i > 0 && i + 1 < cells.size();
        const double sweep = is_inner ? std::abs(speeds[i + 1] - speeds[i - 1]) / 4 : 0;
        directions[i * n + k] = speeds[i] / std::max({std::abs(speeds[i]), sweep, 0.1 * slowest});
        if (joint.type == JointType::floating) continue;
        const double q = cells.q[i * tree.position_count + joint.q_index];
        const bool is_stopped =
            std::min(std::abs(q - limits[k].lower), std::abs(q - limits[k].upper)) < near_a_stop;
        held[i * n + k] = is_stopped ? NAN : std::abs(speeds[i]) < slowest ? 1 : 0;
      }
      rule_out_rests(held, k, cells);
      if (!moves[k]) cells.noise[k] = {.effort = cells.noise[k].effort};
    }
  }

  extras.resize(used.size() * extra_count);

  for (size_t place = 0; place < used.size(); ++place) {
    const auto filtered = [&](const std::vector<double>& rows) {
      return cells.filtered(rows, place / n * cells.window.hop, place % n);
    };
    // Drivers with no sensor write zeros.
    if (is_silent[place % n] || !(filtered(held) <= most_held) ||
        std::isnan(filtered(cells.effort)))
      continue;
    used[place] = 1;
    std::ranges::copy(std::array{filtered(cells.v), filtered(directions), filtered(cells.a), 1.0,
                                 filtered(cells.effort)},
                      &extras[place * extra_count]);
  }
}

bool Evidence::moves_at_all(const Joint& joint) const {
  const auto first = moves.begin() + joint.v_index;
  return std::count(first, first + joint.velocity_count(), true) > 0;
}

size_t Evidence::count_of(size_t coordinate) const {
  size_t count = 0;
  for (size_t place = coordinate; place < used.size(); place += cells.freedoms)
    count += used[place] > 0 ? 1 : 0;
  return count;
}

Usual Evidence::usual(size_t coordinate) const {
  const auto of = [&](Extra extra) {
    double sum = 0;
    for (size_t place = coordinate; place < used.size(); place += cells.freedoms)
      sum += used[place] * std::pow(extras[place * extra_count + extra], 2);
    return std::sqrt(sum / std::max<size_t>(count_of(coordinate), 1));
  };
  return {of(speed), of(acceleration), of(torque)};
}

double Evidence::strongest_torque() const {
  double strongest = 0;
  for (size_t k = 0; k < cells.freedoms; ++k) strongest = std::max(strongest, usual(k).torque);
  return strongest;
}

Squarer::Squarer(const Tree& tree, KernelConfig config)
    : tree_(tree), stream_(config.device, {.name = "identify"}) {
  config.precision = Precision::f64;
  config.fast_math = false;
  regressor_ = find_kernel("regressor").prepare({tree}, config);
  const std::vector<size_t>& shape = regressor_->signature().outputs[0].shape;
  shape_ = {shape[0], shape[1], extra_count};
}

std::vector<Dense> Squarer::sum(const Cells& states, std::span<const double> extras,
                                std::span<const double> factors, const Reporter& report_progress) {
  const linalg::Window& window = states.window;
  const auto grams =
      linalg::WindowGrams::make(shape_, window, stream_, regressor_->config().threads);
  const size_t n = shape_.groups;
  const size_t windows = factors.size() / n;
  // On the CPU, a chunk's regressor stays in the last cache.
  const size_t chunk_bytes = stream_.device() == Device::cpu ? 8 << 20 : 256 << 20;
  const size_t chunk =
      std::max<size_t>(chunk_bytes / (window.hop * n * shape_.width * sizeof(double)), 16);

  using Numbers = TypedBuffer<double>;
  const Memory memory = own_memory(stream_.device());
  Numbers q(memory, stream_), v(memory, stream_), a(memory, stream_), y(memory, stream_);
  for (size_t first = 0; first < windows; first += chunk) {
    if (report_progress) report_progress(1.0 * first / windows);
    const size_t count = std::min(chunk, windows - first);
    const size_t rows = window.items_of(count);
    const auto upload = [&](Numbers& to, std::span<const double> all, size_t width) -> const void* {
      to.queue_copy_from(all.subspan(first * window.hop * width, rows * width));
      return to.data();
    };
    const std::array inputs{upload(q, states.q, tree_.position_count), upload(v, states.v, n),
                            upload(a, states.a, n)};
    y.resize(rows * n * shape_.width);
    regressor_->launch({inputs, std::array<void*, 1>{y.data()}, rows}, stream_);
    grams->add(y.data(), extras.subspan(first * n * extra_count, count * n * extra_count),
               factors.subspan(first * n, count * n));
  }
  return grams->sums();
}

std::vector<Dense> Squarer::of_log(const Evidence& evidence, const Reporter& report_progress) {
  const profiler::Range range(profiler::Domain::work, "sum the normal equations");
  return sum(evidence.cells, evidence.extras, evidence.used, report_progress);
}

/// Each draw is the difference between a state with fresh noise and the same without.
std::vector<Dense> Squarer::of_noise(const Evidence& evidence) {
  constexpr size_t draws = 1024;
  const Cells& cells = evidence.cells;
  const size_t n = cells.freedoms;
  std::mt19937 random(n);  // The same draws each time.
  const auto either_way = [&](double size) { return random() % 2 == 0 ? size : -size; };
  Cells pairs{.window = {{1, -1}, 2}};
  std::vector<double> extras;
  std::vector<double> factors;
  for (size_t draw = 0; draw < draws; ++draw) {
    const size_t window = draw * evidence.windows() / draws;
    const size_t middle = window * cells.window.hop + cells.window.weights.size() / 2;
    for (int copy = 0; copy < 2; ++copy) {
      append_row(pairs.q, cells.q, tree_.position_count, middle);
      append_row(pairs.v, cells.v, n, middle);
      append_row(pairs.a, cells.a, n, middle);
    }
    for (size_t k = 0; k < n; ++k) {
      const double dv = either_way(cells.noise[k].velocity);
      const double da = either_way(cells.noise[k].acceleration);
      pairs.v[2 * draw * n + k] += dv;
      pairs.a[2 * draw * n + k] += da;
      extras.insert(extras.end(), {dv, 0, da, 0, 0});
      factors.push_back(evidence.used[window * n + k] *
                        std::sqrt(1.0 * evidence.windows() / draws));
    }
  }
  return sum(pairs, extras, factors);
}

std::vector<Dense> Squarer::of_any_motion(const Evidence& evidence) {
  const Cells& cells = evidence.cells;
  const size_t n = cells.freedoms;
  std::mt19937 random(n);
  const auto any = [&](bool is_free) {
    return is_free ? 2.0 * random() / std::mt19937::max() - 1 : 0;
  };
  std::vector<double> is_logged(n);
  for (size_t k = 0; k < n; ++k) is_logged[k] = evidence.count_of(k) > 0 ? 1 : 0;

  Cells states;
  std::vector<double> extras;
  std::vector<double> factors;
  for (size_t draw = 0; draw < 2 * shape_.size(); ++draw) {
    std::vector<double> q(cells.q.begin(), cells.q.begin() + tree_.position_count);
    for (const int link : tree_.independent_joints()) {
      const Joint& joint = tree_.links[link].joint;
      for (int k = 0; k < joint.position_count(); ++k)
        q[joint.q_index + k] += any(evidence.moves_at_all(joint));
    }
    append_row(states.q, posed(tree_, q, {}), q.size(), 0);
    for (size_t k = 0; k < n; ++k) {
      const double v = states.v.emplace_back(2 * any(evidence.moves[k]));
      const double a = states.a.emplace_back(5 * any(evidence.moves[k]));
      extras.insert(extras.end(), {v, v == 0 ? 0 : std::copysign(1, v), a, 1, 0});
    }
    append_row(factors, is_logged, n, 0);
  }
  return sum(states, extras, factors);
}

}  // namespace kinescope::identification
