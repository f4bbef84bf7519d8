#pragma once

#include <cstdint>
#include <filesystem>
#include <span>
#include <vector>

namespace kinescope {

/// 8-bit sRGB with alpha, top row first.
struct Image {
  int width = 0;
  int height = 0;
  std::vector<std::uint8_t> rgba;
};

/// Decodes a PNG or JPEG file's bytes. Throws Error on anything else.
Image decode_image(std::span<const char> bytes);

void write_png(const std::filesystem::path& path, const Image& image);

}  // namespace kinescope
