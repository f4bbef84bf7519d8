#pragma once

#include <numbers>

// Both kinds of sensor look along their frame's x, with z up. Neither sees what is nearer than
// `near` or further than `far`.
namespace kinescope::rays {

/// A pinhole camera with square pixels. Its distances are depths, along x.
struct Camera {
  int width = 640;
  int height = 480;
  double field_of_view = std::numbers::pi / 3;  ///< Across its width.
  int supersampling = 1;                        ///< Colour samples along each side of a pixel.
  double near = 0.02;
  double far = 50;

  bool operator==(const Camera&) const = default;
};

/// Where a lidar's beams point. Rows rise from `lowest` to `highest`. Columns are equal parts of
/// `across`, from right to left, with a beam in the middle of each.
struct Fan {
  double across = 2 * std::numbers::pi;
  double lowest = -std::numbers::pi / 12;
  double highest = std::numbers::pi / 12;

  bool operator==(const Fan&) const = default;
};

struct Lidar {
  int channels = 16;
  int columns = 1800;
  Fan fan{};
  double divergence = 0.003;  ///< A beam's full angle.
  int beam_radius = 1;        ///< A beam is a square of `beam_side()` samples each way.
  double near = 0.1;
  double far = 100;

  int beam_side() const { return 2 * beam_radius - 1; }
  bool operator==(const Lidar&) const = default;
};

}  // namespace kinescope::rays
