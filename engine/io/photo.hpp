#pragma once

#include "engine/io/image.hpp"

namespace kinescope {

/// A PNG or JPEG file as a viewer shows it, which for a JPEG is turned by its EXIF orientation.
/// Throws Error, naming the file.
Image read_photo(const std::filesystem::path& path);

}  // namespace kinescope
