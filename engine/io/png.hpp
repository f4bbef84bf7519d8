#pragma once

#include <string>

#include "engine/io/image.hpp"

namespace kinescope {

/// A PNG file's bytes.
std::string encode_png(const Image& image);

}  // namespace kinescope
