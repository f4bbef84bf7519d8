#pragma once

#include <glm/vec2.hpp>
#include <glm/vec4.hpp>

#include "kernels/sensor/raster.hpp"

// Ways to look at a picture without moving all of it.
namespace kinescope {

/// Every `step`th row of a raster, from its first.
struct ThinnedRows {
  sensor::Raster raster;  ///< Of those rows alone.
  int step;

  /// As many as fit in `most_bytes`, and at least one.
  ThinnedRows(const sensor::Raster& whole, size_t most_bytes);
  /// Queues the copy, to any kind of memory.
  void copy(const Stream& stream, const sensor::Picture& whole, std::byte* to) const;
};

/// A pixel's channels, from numbers on the host. Those that it lacks are 0.
glm::vec4 pixel_in(const sensor::Raster& raster, const std::byte* numbers, size_t pixel);

/// The same from a picture's own memory, by column and row. It waits for the stream.
glm::vec4 read_pixel(const Stream& stream, const sensor::Picture& picture, glm::ivec2 place);

}  // namespace kinescope
