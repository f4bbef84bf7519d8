#include "engine/formats/noise.hpp"

#include <algorithm>
#include <cmath>

#include "engine/formats/differences.hpp"
#include "engine/motion/probes.hpp"

namespace kinescope::formats {
namespace {

constexpr size_t fewest_samples = 30;
constexpr double coarsest_step = 0.0501;
constexpr double longest_radius = 0.25;

/// A column without its gaps.
struct Signal {
  Signal(std::span<const double> time, const Column& column) : rows(rows_with_values(column)) {
    t.reserve(rows.size());
    x.reserve(rows.size());
    for (const size_t row : rows) {
      t.push_back(time[row]);
      x.push_back(column[row]);
    }
  }

  double usual_step() const {
    return percentile(probed(t.size() - 1, [&](size_t i) { return t[i + 1] - t[i]; }), 0.5);
  }

  /// The size of a divided difference about a sample, scaled so that it keeps white noise's.
  double roughness(size_t centre, size_t reach) const {
    double sum = 0;
    double squares = 0;
    for (size_t i = centre - reach; i <= centre + reach; ++i) {
      double product = 1;
      for (size_t j = centre - reach; j <= centre + reach; ++j) product *= i == j ? 1 : t[i] - t[j];
      sum += (x[i] - x[centre]) / product;
      squares += 1 / (product * product);
    }
    return std::abs(sum) / std::sqrt(squares);
  }

  std::vector<size_t> rows;
  std::vector<double> t, x;
};

/// A derivative's averages under a bump, at a few samples to each radius, and nowhere that the bump
/// would pass an end. Summed by parts, they need only first differences.
struct Averages {
  Averages(const Signal& signal, int order, double radius) {
    const std::vector<double>& t = signal.t;
    double next = t.front() + radius;
    for (size_t i = 0, first = 0; i < t.size() && t[i] + radius <= t.back(); ++i) {
      if (t[i] < next) continue;
      while (t[first + 1] <= t[i] - radius) ++first;
      add(signal, order, radius, i, first);
      next = t[i] + radius / 4;
    }
  }

  void add(const Signal& signal, int order, double radius, size_t centre, size_t first) {
    const auto& [rows, t, x] = signal;
    double sum = 0, total = 0, squares = 0, bump = 0, weight = 0;
    for (size_t i = first; i + 1 < t.size() && t[i] < t[centre] + radius; ++i) {
      const double u = (t[i + 1] - t[centre]) / radius;
      const double hump = std::max(1 - u * u, 0.0);
      const double before = std::exchange(bump, hump * hump * hump);
      const double step = t[i + 1] - t[i];
      const double last =
          std::exchange(weight, order == 1 ? (before + bump) / 2 : (before - bump) / step);
      sum += weight * (x[i + 1] - x[i]);
      total += (before + bump) / 2 * step;
      squares += (weight - last) * (weight - last);
    }
    values.emplace_back(rows[centre], sum / total);
    peak = std::max(peak, std::abs(sum / total));
    gain = std::max(gain, std::sqrt(squares + weight * weight) / total);
  }

  std::vector<std::pair<size_t, double>> values;  ///< By row.
  double peak = 0;
  double gain = 0;  ///< The most that any multiplies white noise by.
};

}  // namespace

double noise_of(std::span<const double> time, const Column& column, double most) {
  const Signal signal(time, column);
  if (signal.x.size() < fewest_samples || signal.usual_step() > coarsest_step) return 0;
  // An encoder at rest shows nothing of its steps.
  std::vector<size_t> moves;
  for (size_t i = 3; i + 3 < signal.x.size(); ++i) {
    if (signal.x[i] != signal.x[i - 1]) moves.push_back(i);
  }
  const auto roughness = [&](size_t reach) {
    return probed(moves.size(), [&](size_t k) { return signal.roughness(moves[k], reach); });
  };
  // From the fourth difference to the sixth, a motion fades and noise does not.
  const std::vector<double> sixth = roughness(3);
  const double usual = percentile(sixth, 0.5);
  if (!(usual > 1e-10 && usual > 0.5 * percentile(roughness(2), 0.5))) return 0;
  // Jitter in the times makes more of it at speed.
  const double noise = std::max(usual / 0.6745, percentile(sixth, 0.9) / 1.645);
  // A few large steps are a setpoint's.
  return noise <= (moves.size() < fewest_samples ? most / 20 : most) ? noise : 0;
}

Rates quiet_derivative(std::span<const double> time, const Column& column, int order,
                       double noise) {
  if (noise == 0) return {derivative(time, column, order)};
  const Signal signal(time, column);
  const double wanted_share = 0.01 * order;
  const double longest = std::min(longest_radius, (signal.t.back() - signal.t.front()) / 8);
  double radius = signal.usual_step();
  Averages averages(signal, order, radius);
  const auto excess = [&] { return noise * averages.gain / (wanted_share * averages.peak); };
  // The differences at the ends are one-sided, and three times as noisy.
  if (!(3 * excess() > 1)) return {derivative(time, column, order), 3 * noise * averages.gain};
  while (excess() > 1 && radius < longest) {
    const double growth = std::clamp(std::pow(excess(), 1 / (order + 0.5)), 1.25, 4.0);
    Averages wider(signal, order, radius = std::min(radius * growth, longest));
    if (!wider.values.empty()) averages = std::move(wider);
  }
  Column values(column.size(), NAN);
  for (const auto& [row, value] : averages.values) values[row] = value;
  fill_gaps(time, values);
  return {std::move(values), noise * averages.gain, true};
}

}  // namespace kinescope::formats
