#pragma once

#include <string>

#include "engine/io/image.hpp"

namespace kinescope {

/// With 4:2:0 colour and no alpha. `quality` is from 1 to 100.
std::string encode_jpeg(const Image& image, int quality);

}  // namespace kinescope
