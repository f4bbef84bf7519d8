#pragma once

#include "engine/motion/log.hpp"
#include "kernels/dynamics/tree.hpp"
#include "kernels/linalg/window_grams.hpp"
#include "kernels/runtime/cpu_workers.hpp"

namespace kinescope::identification {

/// The standard deviations of a coordinate's noise.
struct Noise {
  double cell_velocity = 0;
  // After the window
  double velocity = 0;
  double acceleration = 0;
  double effort = 0;
};

/// A log averaged over equal spans of time, with a row of each quantity for each such cell. Rates
/// come from the positions: logged ones often lag, or are the commanded ones.
struct Cells {
  size_t freedoms = 0;
  std::vector<double> time;  ///< Since the log's start.
  std::vector<double> q, v, a, effort;
  std::vector<size_t> stretch;  ///< It changes at each gap or jump in the log.

  linalg::Window window;  ///< The filter that both sides of the equations go through.
  double cutoff = 0;      ///< Where that halves amplitudes, in Hz. Zero if there is none.
  std::vector<Noise> noise;
  bool has_logged_rates = false;  ///< Its rows are too far apart for differences.

  size_t size() const { return time.size(); }
  /// The window's sum over a column, from that cell on. NaN if it would cross a gap or the end.
  double filtered(const std::vector<double>& rows, size_t first, size_t column) const;
  /// The same for all columns, from every `stride`-th cell.
  std::vector<double> filtered(const std::vector<double>& rows, size_t stride) const;
};

/// With no cutoff, the filter is the shortest that leaves the accelerations little noise.
Cells cells_of(const Tree& tree, const Log& log, std::optional<double> cutoff,
               const CpuWorkers& workers);

/// The standard deviation of normal samples, whatever a few wild ones are. Zeros and NaN are left
/// out, as a still encoder and a gap say nothing of noise.
double robust_deviation(std::vector<double> samples);

}  // namespace kinescope::identification
