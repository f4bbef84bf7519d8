#include "engine/identification/cells.hpp"

#include <algorithm>
#include <cmath>
#include <numbers>
#include <numeric>

#include "engine/formats/complete_log.hpp"
#include "engine/motion/probes.hpp"
#include "kernels/runtime/profiler.hpp"
#include "kernels/trajectory/tangent.hpp"

namespace kinescope::identification {
namespace {

using Taps = std::vector<double>;

constexpr double cells_a_window = 24;

// Differences of the fourth order, which reach this far each way.
constexpr size_t stencil_reach = 2;
constexpr std::array slope_taps{1 / 12.0, -8 / 12.0, 0.0, 8 / 12.0, -1 / 12.0};
constexpr std::array curve_taps{-1 / 12.0, 16 / 12.0, -30 / 12.0, 16 / 12.0, -1 / 12.0};
/// A sixth difference leaves noise, and next to nothing of a motion.
constexpr std::array rough_taps{1.0, -6.0, 15.0, -20.0, 15.0, -6.0, 1.0};

double tapped(std::span<const double> taps, const double* first, size_t pitch) {
  double sum = 0;
  for (size_t k = 0; k < taps.size(); ++k) sum += taps[k] * first[k * pitch];
  return sum;
}

/// What two filters in a row multiply white noise by.
double gain(std::span<const double> first, std::span<const double> second = std::array{1.0}) {
  Taps both(first.size() + second.size());
  for (size_t i = 0; i < first.size(); ++i) {
    for (size_t j = 0; j < second.size(); ++j) both[i + j] += first[i] * second[j];
  }
  return std::sqrt(std::inner_product(both.begin(), both.end(), both.begin(), 0.0));
}

linalg::Window hann(size_t hop) {
  linalg::Window window{Taps(2 * hop - 1), hop};
  for (size_t k = 0; k < window.weights.size(); ++k)
    window.weights[k] = std::pow(std::sin(std::numbers::pi * (k + 1) / (2 * hop)), 2) / hop;
  return window;
}

/// How much noise there is in the accelerations, as a share of them, after the window.
double noise_share(const Cells& cells) {
  double noise = 0;
  double motion = 0;
  for (size_t k = 0; k < cells.freedoms; ++k) {
    for (const double a :
         probed(cells.size(), [&](size_t i) { return cells.filtered(cells.a, i, k); })) {
      if (std::isnan(a)) continue;
      noise += std::pow(cells.noise[k].acceleration, 2);
      motion += a * a;
    }
  }
  return motion > 0 ? std::sqrt(noise / motion) : 0;
}

class Averager {
 public:
  Averager(const Tree& tree, const Log& log, const CpuWorkers& workers)
      : tree_(tree), log_(log), workers_(workers), rows_(log.time.size()) {
    const auto steps = probed(rows_ - 1, [&](size_t row) { return step_after(row); });
    // A straight line across more than this would bend the motion.
    longest_step_ = std::max(2.5 * percentile(steps, 0.75), 0.015);
    for (size_t k = 0; k < width_of(log.q); ++k)
      roughness_.push_back(
          robust_deviation(probed(rows_ - 2, [&](size_t row) { return kink(row + 1, k); })));
    find_stretches();
    bridge_efforts();
  }

  double duration() const { return duration_; }

  /// Whether its rows are too far apart to take differences of.
  bool is_coarse() const { return step_ > 0.0501 || std::ranges::max(roughness_) > 0.02; }

  /// For a window of about that many seconds.
  Cells averaged(double length) const {
    const size_t merged = std::max(std::round(length / cells_a_window / step_), 1.0);
    const double width = merged * step_;
    Cells cells{.freedoms = width_of(log_.v),
                .window = hann(std::max(std::round(length / width / 2), 1.0))};
    if (cells.window.hop > 1) cells.cutoff = 0.5 / (cells.window.hop * width);
    for (const auto& [first, last] : stretches_) add_stretch(cells, first, last, merged);

    const Taps& weights = cells.window.weights;
    for (size_t k = 0; k < cells.freedoms; ++k) {
      const auto roughness = [&](const std::vector<double>& rows) {
        return robust_deviation(
            probed(std::max(cells.size(), rough_taps.size()) - rough_taps.size(), [&](size_t i) {
              return tapped(rough_taps, &rows[i * cells.freedoms + k], cells.freedoms);
            }));
      };
      const double level = roughness(cells.a) / gain(curve_taps, rough_taps);
      cells.noise.push_back({.cell_velocity = level * width * gain(slope_taps),
                             .velocity = level * width * gain(slope_taps, weights),
                             .acceleration = level * gain(curve_taps, weights),
                             .effort = roughness(cells.effort) / gain(rough_taps) * gain(weights)});
    }
    return cells;
  }

 private:
  size_t width_of(const std::vector<double>& values) const { return values.size() / rows_; }
  double since(size_t row) const { return log_.time[row] - log_.time[0]; }
  double step_after(size_t row) const { return log_.time[row + 1] - log_.time[row]; }

  /// How far a position lies from the line through its neighbours.
  double kink(size_t row, size_t column) const {
    const size_t width = tree_.position_count;
    const double* before = &log_.q[(row - 1) * width + column];
    const double share = step_after(row - 1) / (step_after(row - 1) + step_after(row));
    return before[width] - before[0] - share * (before[2 * width] - before[0]);
  }

  bool jumps_at(size_t row) const {
    if (row == 0 || row + 1 == rows_) return false;
    const double plausible = 1e-3 + 100 * step_after(row - 1) * step_after(row);
    for (size_t k = 0; k < roughness_.size(); ++k) {
      if (std::abs(kink(row, k)) > plausible + 10 * roughness_[k]) return true;
    }
    return false;
  }

  void find_stretches() {
    size_t steps = 0;
    for (size_t first = 0, row = 0; row < rows_; ++row) {
      if (row + 1 < rows_ && step_after(row) <= longest_step_ && !jumps_at(row)) continue;
      if (row > first) stretches_.emplace_back(first, row);
      duration_ += since(row) - since(first);
      steps += row - first;
      first = row + 1;
    }
    step_ = steps > 0 ? duration_ / steps : longest_step_;
  }

  /// Efforts may be logged less often than positions, or be dropped now and then.
  void bridge_efforts() {
    const double longest_gap = std::max(0.05, longest_step_);
    const size_t width = tree_.velocity_count;
    std::vector<size_t> last(width, rows_);
    for (size_t row = 0; row < rows_; ++row) {
      for (size_t k = 0; k < width; ++k) {
        if (std::isnan(log_.effort[row * width + k])) continue;
        const size_t before = std::exchange(last[k], row);
        if (before + 1 >= row || since(row) - since(before) > longest_gap) continue;
        if (bridged_.empty()) bridged_ = log_.effort;
        for (size_t i = before + 1; i < row; ++i) {
          bridged_[i * width + k] =
              std::lerp(bridged_[before * width + k], bridged_[row * width + k],
                        (since(i) - since(before)) / (since(row) - since(before)));
        }
      }
    }
  }

  /// Each cell is the mean of `merged` even samples of the lines between rows.
  std::vector<double> means(const std::vector<double>& values, size_t first_row, size_t count,
                            size_t merged) const {
    const size_t width = width_of(values);
    std::vector<double> sums(count * width);
    workers_.split(count, 1024, [&](size_t first, size_t end) {
      const auto time_of = [&](size_t sample) { return since(first_row) + sample * step_; };
      const auto inner = std::span(log_.time).subspan(1, rows_ - 2);
      size_t row = std::ranges::upper_bound(inner, time_of(first * merged), {},
                                            [&](double stamp) { return stamp - log_.time[0]; }) -
                   inner.begin();
      for (size_t cell = first; cell < end; ++cell) {
        for (size_t sample = cell * merged; sample < (cell + 1) * merged; ++sample) {
          while (row + 2 < rows_ && since(row + 1) < time_of(sample)) ++row;
          const double later = (time_of(sample) - since(row)) / step_after(row) / merged;
          const double earlier = 1.0 / merged - later;
          const double* from = &values[row * width];
          for (size_t k = 0; k < width; ++k)
            sums[cell * width + k] += earlier * from[k] + later * from[width + k];
        }
      }
    });
    return sums;
  }

  void add_stretch(Cells& cells, size_t first_row, size_t last_row, size_t merged) const {
    const size_t count =
        static_cast<size_t>((since(last_row) - since(first_row)) / step_ + 1) / merged;
    if (count < 2 * stencil_reach + cells.window.weights.size()) return;
    const size_t nq = tree_.position_count;
    const size_t nv = tree_.velocity_count;
    const double width = merged * step_;
    const std::vector<double> q = means(log_.q, first_row, count, merged);
    const std::vector<double> effort =
        means(bridged_.empty() ? log_.effort : bridged_, first_row, count, merged);

    const size_t before = cells.size();
    for (size_t i = stencil_reach; i < count - stencil_reach; ++i)
      cells.time.push_back(since(first_row) + i * width + (width - step_) / 2);
    cells.stretch.resize(cells.size(), first_row);
    cells.q.insert(cells.q.end(), q.begin() + stencil_reach * nq, q.end() - stencil_reach * nq);
    cells.effort.insert(cells.effort.end(), effort.begin() + stencil_reach * nv,
                        effort.end() - stencil_reach * nv);
    for (std::vector<double>* rates : {&cells.v, &cells.a}) rates->resize(cells.size() * nv);

    const dynamics::Tangents tangents(tree_);
    workers_.split(count - 2 * stencil_reach, 1024, [&](size_t first, size_t end) {
      std::vector<double> dq(nq);
      std::vector<double> ddq(nq);
      for (size_t i = first; i < end; ++i) {
        for (size_t k = 0; k < nq; ++k) {
          dq[k] = tapped(slope_taps, &q[i * nq + k], nq) / width;
          ddq[k] = tapped(curve_taps, &q[i * nq + k], nq) / (width * width);
        }
        const size_t cell = before + i;
        tangents.convert({&cells.q[cell * nq], nq}, dq, ddq, {&cells.v[cell * nv], nv},
                         {&cells.a[cell * nv], nv});
      }
    });
  }

  const Tree& tree_;
  const Log& log_;
  const CpuWorkers& workers_;
  size_t rows_;
  double longest_step_ = 0;
  double step_ = 0;                                   ///< The mean, within stretches.
  double duration_ = 0;                               ///< Of all stretches.
  std::vector<double> roughness_;                     ///< The usual kink of each position.
  std::vector<std::pair<size_t, size_t>> stretches_;  ///< First and last rows.
  std::vector<double> bridged_;                       ///< Empty if there was no gap to bridge.
};

Cells rows_as_they_are(const Tree& tree, const Log& log) {
  Cells cells{static_cast<size_t>(tree.velocity_count), log.time, log.q, log.v, log.a, log.effort};
  for (double& time : cells.time) time -= log.time[0];
  cells.stretch.resize(cells.size());
  cells.noise.resize(cells.freedoms);
  cells.has_logged_rates = true;
  return cells;
}

}  // namespace

double Cells::filtered(const std::vector<double>& rows, size_t first, size_t column) const {
  const size_t last = first + window.weights.size() - 1;
  if (last >= size() || stretch[first] != stretch[last]) return NAN;
  return tapped(window.weights, &rows[first * freedoms + column], freedoms);
}

std::vector<double> Cells::filtered(const std::vector<double>& rows, size_t stride) const {
  std::vector<double> all;
  all.reserve(rows.size() / stride + freedoms);
  for (size_t first = 0; first + window.weights.size() <= size(); first += stride) {
    for (size_t k = 0; k < freedoms; ++k) all.push_back(filtered(rows, first, k));
  }
  return all;
}

Cells cells_of(const Tree& tree, const Log& log, std::optional<double> cutoff,
               const CpuWorkers& workers) {
  const profiler::Range range(profiler::Domain::work, "average a log");
  const Averager averager(tree, log, workers);
  if (averager.is_coarse() && formats::has_own_accelerations(log))
    return rows_as_they_are(tree, log);
  if (cutoff) return averager.averaged(std::min(1 / *cutoff, averager.duration()));

  constexpr double wanted_share = 0.01;
  // Joints flex and motors ripple above 10 Hz, and a fit needs a good many windows.
  double length = std::min(0.1, averager.duration() / 50);
  const double longest = std::min(1.0, averager.duration() / 12);
  for (;;) {
    Cells cells = averager.averaged(length);
    const double excess = noise_share(cells) / wanted_share;
    if (excess <= 1 || length >= longest) return cells;
    // The noise falls as the length to the power of 2.5.
    length = std::min(length * std::clamp(std::pow(excess, 0.4), 1.25, 4.0), longest);
  }
}

double robust_deviation(std::vector<double> samples) {
  for (double& sample : samples) sample = std::abs(sample);
  std::erase_if(samples, [](double sample) { return !(sample > 0); });
  return percentile(std::move(samples), 0.5) / 0.6745;
}

}  // namespace kinescope::identification
