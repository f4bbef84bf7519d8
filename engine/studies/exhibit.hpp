#pragma once

#include "engine/motion/series.hpp"
#include "kernels/dynamics/tree.hpp"
#include "kernels/sensor/raster.hpp"

namespace kinescope {

/// What a picture's colours, and its histogram, stand for. shaders/amount.glsl knows this order.
enum class Amount { range, height, intensity, depth, level, value, label };

inline constexpr std::array lidar_amounts{Amount::range, Amount::height, Amount::intensity};

std::string_view to_string(Amount amount);
/// "m", or none.
std::string_view unit_of(Amount amount);

/// A picture, with what it takes to colour it.
struct Exhibit {
  using Histogram = std::array<int, 64>;

  sensor::Picture picture;
  Placement pose;  ///< Its sensor's, in the world.
  Amount amount;
  Series::Extremes limits{0, 1};  ///< Of its colours and its histograms.
  /// Of a sample of its rows, without alpha and without what saw nothing. Labels have none.
  std::vector<Histogram> histograms{};

  /// `wanted` is one of `lidar_amounts`. Returns that are not yet points have no height.
  Exhibit(sensor::Picture of, const Placement& seen_from, Amount wanted);
};

/// Fills in limits and histograms. Exhibits of one amount share their limits, so that they compare.
void measure_exhibits(const Stream& stream, std::span<Exhibit> exhibits);

}  // namespace kinescope
