#include "engine/io/tga.hpp"

#include <algorithm>
#include <array>
#include <string>

#include "engine/io/pixels.hpp"

namespace kinescope {
namespace {

constexpr size_t header_size = 18;
constexpr int true_colour = 2, grey_scale = 3, in_runs = 8;

/// Each packet's first byte says how many pixels it gives, and whether they are all one.
std::string unpacked(std::string_view packets, size_t channels, size_t size) {
  std::string levels;
  for (size_t at = 0; at < packets.size() && levels.size() < size;) {
    const size_t head = number_at(packets, at++, 1, false);
    const size_t count = head % 128 + 1;
    const size_t stored = head < 128 ? count : 1;
    for (size_t done = 0; done < count; done += stored)
      levels += packets.substr(at, stored * channels);
    at += stored * channels;
    if (at > packets.size()) return {};
  }
  return levels;
}

}  // namespace

bool is_tga(std::string_view file) {
  if (file.size() < header_size || file[1] != 0) return false;
  const int kind = file[2] & ~in_runs;
  return (kind == true_colour && (file[16] == 24 || file[16] == 32)) ||
         (kind == grey_scale && file[16] == 8);
}

Image decode_tga(std::string_view file) {
  const auto field = [&](size_t at, size_t size) { return number_at(file, at, size, false); };
  const size_t width = field(12, 2), height = field(14, 2), channels = field(16, 1) / 8;
  check_image_size(width, height);
  const std::string_view data = file.substr(std::min(header_size + field(0, 1), file.size()));
  Image image = image_of(
      width, height, channels,
      (file[2] & in_runs) != 0 ? unpacked(data, channels, width * height * channels) : data);
  const bool has_alpha = field(17, 1) % 16 > 0;
  for (size_t i = 0; i < image.rgba.size(); i += 4) {
    std::swap(image.rgba[i], image.rgba[i + 2]);
    if (!has_alpha) image.rgba[i + 3] = 255;
  }
  // The first pixel is at the bottom left, bottom right, top left or top right.
  return upright(std::move(image), std::array{4, 3, 1, 2}[field(17, 1) / 16 % 4]);
}

}  // namespace kinescope
