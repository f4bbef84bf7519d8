#include "engine/io/photo.hpp"

#include <algorithm>

#include "engine/io/files.hpp"
#include "kernels/runtime/error.hpp"

namespace kinescope {
namespace {

using namespace std::string_view_literals;

/// Zero past the end.
size_t number_at(std::string_view bytes, size_t at, size_t size, bool is_big_endian = true) {
  size_t number = 0;
  for (size_t k = 0; k < size && at + size <= bytes.size(); ++k)
    number =
        number << 8 | static_cast<std::uint8_t>(bytes[at + (is_big_endian ? k : size - 1 - k)]);
  return number;
}

/// The TIFF structure in a JPEG's EXIF segment, if it has one.
std::string_view exif_of(std::string_view file) {
  constexpr std::string_view heading = "Exif\0\0"sv;
  constexpr size_t app1 = 0xFFE1;
  constexpr size_t start_of_scan = 0xFFDA;
  if (!file.starts_with("\xFF\xD8")) return {};
  for (size_t at = 2; at + 4 < file.size(); at += 2 + number_at(file, at + 2, 2)) {
    const size_t marker = number_at(file, at, 2);
    if (marker == start_of_scan) break;
    if (marker == app1 && file.substr(at + 4).starts_with(heading))
      return file.substr(at + 4 + heading.size(), number_at(file, at + 2, 2));
  }
  return {};
}

/// From 1, which is upright, to 8.
size_t orientation_in(std::string_view exif) {
  constexpr size_t orientation_tag = 0x0112;
  const auto number = [&](size_t at, size_t size) {
    return number_at(exif, at, size, exif.starts_with("MM"));
  };
  const size_t directory = number(4, 4);
  for (size_t k = 0; k < number(directory, 2); ++k) {
    const size_t entry = directory + 2 + 12 * k;
    if (number(entry, 2) == orientation_tag) return number(entry + 8, 2);
  }
  return 1;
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

}  // namespace

Image read_photo(const std::filesystem::path& path) {
  constexpr size_t most_bytes = 1'000'000'000;
  if (std::error_code error; std::filesystem::file_size(path, error) > most_bytes && !error)
    throw Error("{}: it is over 1 GB. Shrink it.", path.string());
  const std::string bytes = read_file(path);
  try {
    return upright(decode_image(bytes), orientation_in(exif_of(bytes)));
  } catch (const Error& error) {
    throw Error("{}: {}.", path.string(), error.what());
  }
}

}  // namespace kinescope
