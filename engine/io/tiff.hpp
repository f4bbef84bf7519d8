#pragma once

#include <string_view>

#include "engine/io/image.hpp"

namespace kinescope {

inline bool is_tiff(std::string_view file) {
  return file.starts_with("II*") || file.starts_with("MM");
}

/// The numbers under a tag in the first directory of a TIFF file, or of a JPEG's EXIF segment.
std::vector<size_t> tiff_numbers(std::string_view tiff, size_t tag);

/// Grey or RGB strips of 8 bits, plain or in LZW, as robots' textures are. Throws Error.
Image decode_tiff(std::string_view file);

}  // namespace kinescope
