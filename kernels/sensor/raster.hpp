#pragma once

#include <memory>

#include "kernels/rays/optics.hpp"
#include "kernels/runtime/array.hpp"

namespace kinescope::sensor {

/// An image's are bytes, and all others are f32.
enum class Content {
  image,    ///< Grey, grey and alpha, RGB or RGBA, in sRGB. The top row is first.
  tensor,   ///< A network's 3 or 4 channels.
  depth,    ///< Metres along a camera's axis, or 0 where it sees nothing.
  labels,   ///< 0 for nothing, 1 + a link's index, or 1 + the number of links + an object's index.
  returns,  ///< A lidar's range and intensity, both 0 for none. The lowest row is first.
  cloud,    ///< x, y, z and intensity in the lidar's frame, all 0 for no return.
};

inline constexpr size_t most_pixels = size_t{1} << 28;

/// The size and meaning of a grid of pixels or beams.
struct Raster {
  Content content = Content::image;
  int width = 0;
  int height = 0;
  int channels = 4;
  bool is_planar = false;  ///< Channels first, as a tensor's may be.
  // A lidar's
  int beam_side = 1;  ///< Each beam is a square of samples this wide, until a stage reduces them.
  rays::Fan fan{};

  Precision precision() const { return content == Content::image ? Precision::u8 : Precision::f32; }
  size_t pixels() const { return size_t{1} * width * height; }
  size_t bytes() const { return pixels() * channels * size_of(precision()); }
  /// (H, W, C), (C, H, W) if it is planar, or (H, W) with one channel.
  std::vector<size_t> shape() const;
  /// "an RGBA image", "a point cloud".
  std::string noun() const;
  bool operator==(const Raster&) const = default;
};

/// A raster's numbers, in a device's own memory. Copies share them, and nothing changes them once
/// they are filled.
struct Picture {
  Raster raster{};
  std::shared_ptr<const Buffer> buffer{};

  /// Uninitialised.
  static Picture on(const Stream& stream, const Raster& raster);
  static Picture uploaded(const Stream& stream, const Raster& raster, const void* numbers);

  std::byte* data() const { return buffer->data(); }
  Array download() const;
};

}  // namespace kinescope::sensor
