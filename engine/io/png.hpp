#pragma once

#include <string>

#include "engine/io/image.hpp"

namespace kinescope {

/// Rows of grey, grey and alpha, RGB or RGBA, from the top.
struct PngPixels {
  int width = 0;
  int height = 0;
  int channels = 4;
  int bits = 8;  ///< Or 16.
  const void* levels = nullptr;
};

enum class PngEffort { quick, small };

/// A PNG file's bytes.
std::string encode_png(const PngPixels& pixels, PngEffort effort);
std::string encode_png(const Image& image);

}  // namespace kinescope
