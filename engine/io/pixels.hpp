#pragma once

#include <string_view>

#include "engine/io/image.hpp"

// What the decoders of images share.

namespace kinescope {

/// Zero past the end.
size_t number_at(std::string_view bytes, size_t at, size_t size, bool is_big_endian);

/// Throws Error unless an image may have that size.
void check_image_size(size_t width, size_t height);

/// From rows of grey, grey and alpha, RGB or RGBA. Throws Error if there are too few.
Image image_of(size_t width, size_t height, size_t channels, std::string_view levels);

/// `orientation` is as in TIFF and EXIF: from 1, which is upright, to 8.
Image upright(Image stored, size_t orientation);

}  // namespace kinescope
