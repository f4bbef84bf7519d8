#pragma once

#include <string_view>

#include "engine/io/image.hpp"

namespace kinescope {

/// By its header's values, as the format has no signature. Those with a colour map are not taken.
bool is_tga(std::string_view file);

/// Grey or true colour, plain or in runs. Throws Error.
Image decode_tga(std::string_view file);

}  // namespace kinescope
