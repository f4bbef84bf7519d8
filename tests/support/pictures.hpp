#pragma once

#include "kernels/sensor/chain.hpp"

namespace kinescope::test {

/// A picture on the host, in f64.
struct Plain {
  sensor::Raster raster;
  std::vector<double> numbers;

  explicit Plain(const sensor::Raster& of, double value = 0)
      : raster(of), numbers(of.pixels() * of.channels, value) {}
  explicit Plain(const std::same_as<sensor::Picture> auto& picture)
      : raster(picture.raster), numbers(picture.download().to_doubles()) {}

  double& at(int x, int y, int channel = 0) {
    const size_t pixel = size_t{1} * y * raster.width + x;
    return numbers[raster.is_planar ? channel * raster.pixels() + pixel
                                    : pixel * raster.channels + channel];
  }

  template <class Visit>
  void for_each_pixel(Visit visit) const {
    for (int y = 0; y < raster.height; ++y) {
      for (int x = 0; x < raster.width; ++x) visit(x, y);
    }
  }
};

/// Every level for an image, and otherwise from 0 to 1.
Plain random_picture(const sensor::Raster& raster);

sensor::Stage stage(std::string_view name,
                    std::initializer_list<std::pair<const char*, double>> values = {});

std::vector<sensor::Launch> launches_of(const KernelConfig& config, const Plain& input,
                                        const std::vector<sensor::Stage>& stages,
                                        bool is_fused = true, const sensor::NoiseKey& key = {});
Plain through(Device device, const Plain& input, const std::vector<sensor::Stage>& stages,
              const sensor::NoiseKey& key = {});

/// Infinite if their sizes differ or either has NaN.
double largest_difference(const Plain& a, const Plain& b);

}  // namespace kinescope::test
