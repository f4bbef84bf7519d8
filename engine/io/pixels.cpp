#include "engine/io/pixels.hpp"

#include <algorithm>

#include "kernels/runtime/error.hpp"

namespace kinescope {

size_t number_at(std::string_view bytes, size_t at, size_t size, bool is_big_endian) {
  size_t number = 0;
  for (size_t k = 0; k < size && at + size <= bytes.size(); ++k)
    number =
        number << 8 | static_cast<std::uint8_t>(bytes[at + (is_big_endian ? k : size - 1 - k)]);
  return number;
}

void check_image_size(size_t width, size_t height) {
  constexpr size_t longest_side = 16384;
  if (std::min(width, height) == 0) throw Error("it has no pixels");
  if (std::max(width, height) > longest_side) {
    throw Error("it is {} by {} pixels, and a side may be {} at most", width, height, longest_side);
  }
}

Image image_of(size_t width, size_t height, size_t channels, std::string_view levels) {
  if (levels.size() < width * height * channels) throw Error("it ends early");
  Image image{static_cast<int>(width), static_cast<int>(height),
              std::vector<std::uint8_t>(4 * width * height, 255)};
  for (size_t i = 0; i < width * height; ++i) {
    const char* pixel = &levels[i * channels];
    for (size_t k = 0; k < 3; ++k) image.rgba[4 * i + k] = pixel[channels < 3 ? 0 : k];
    if (channels % 2 == 0) image.rgba[4 * i + 3] = pixel[channels - 1];
  }
  return image;
}

Image upright(Image stored, size_t orientation) {
  if (orientation < 2 || orientation > 8) return stored;
  const bool is_transposed = orientation >= 5;
  const bool flips_x = orientation == 2 || orientation == 3 || orientation >= 7;
  const bool flips_y = orientation == 3 || orientation == 4 || orientation == 6 || orientation == 7;
  const size_t width = stored.width;
  const size_t height = stored.height;
  Image image = stored;
  if (is_transposed) std::swap(image.width, image.height);
  for (size_t row = 0; row < height; ++row) {
    for (size_t column = 0; column < width; ++column) {
      const size_t x = flips_x ? width - 1 - column : column;
      const size_t y = flips_y ? height - 1 - row : row;
      std::copy_n(&stored.rgba[4 * (row * width + column)], 4,
                  &image.rgba[4 * (is_transposed ? x * height + y : y * width + x)]);
    }
  }
  return image;
}

}  // namespace kinescope
