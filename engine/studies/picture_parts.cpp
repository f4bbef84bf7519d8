#include "engine/studies/picture_parts.hpp"

#include <algorithm>
#include <cstring>

namespace kinescope {

using sensor::Picture;
using sensor::Raster;

ThinnedRows::ThinnedRows(const Raster& whole, size_t most_bytes) : raster(whole) {
  const size_t most_rows = std::max<size_t>(most_bytes / (whole.bytes() / whole.height), 1);
  step = 1 + (whole.height - 1) / most_rows;
  raster.height = 1 + (whole.height - 1) / step;
}

void ThinnedRows::copy(const Stream& stream, const Picture& whole, std::byte* to) const {
  if (step == 1) return stream.copy(to, whole.data(), raster.bytes());
  const int planes = raster.is_planar ? raster.channels : 1;
  const size_t row = raster.bytes() / planes / raster.height;
  for (int plane = 0; plane < planes; ++plane) {
    stream.copy_rows({to + plane * row * raster.height, row},
                     {whole.data() + plane * row * whole.raster.height, step * row}, row,
                     raster.height);
  }
}

glm::vec4 pixel_in(const Raster& raster, const std::byte* numbers, size_t pixel) {
  glm::vec4 values(0);
  for (int k = 0; k < raster.channels; ++k) {
    const size_t at = raster.is_planar ? k * raster.pixels() + pixel : pixel * raster.channels + k;
    if (raster.precision() == Precision::u8) {
      values[k] = std::to_integer<int>(numbers[at]);
    } else {
      std::memcpy(&values[k], numbers + at * sizeof(float), sizeof(float));
    }
  }
  return values;
}

glm::vec4 read_pixel(const Stream& stream, const Picture& picture, glm::ivec2 place) {
  Raster one = picture.raster;
  const size_t pixel = size_t{1} * place.y * one.width + place.x;
  const size_t size = size_of(one.precision());
  const size_t pitch = one.is_planar ? size * one.pixels() : size;
  std::array<std::byte, sizeof(glm::vec4)> numbers{};
  stream.copy_rows({numbers.data(), size},
                   {picture.data() + pixel * size * (one.is_planar ? 1 : one.channels), pitch},
                   size, one.channels);
  stream.synchronize();
  one.width = one.height = 1;
  return pixel_in(one, numbers.data(), 0);
}

}  // namespace kinescope
