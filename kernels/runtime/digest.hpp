#pragma once

#include <string>
#include <string_view>

namespace kinescope {

inline constexpr size_t digest_length = 32;

/// A hash in hexadecimal, the same in every run.
std::string digest(std::string_view bytes);

}  // namespace kinescope
