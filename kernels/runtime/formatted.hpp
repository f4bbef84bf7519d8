#pragma once

#include <format>
#include <string>

namespace kinescope {

std::string vformatted(std::string_view format, std::format_args args);

/// `std::format`, compiled once. Calling that itself adds over a second to a file's build.
template <class... Args>
std::string formatted(std::format_string<Args...> format, Args&&... args) {
  return vformatted(format.get(), std::make_format_args(args...));
}

}  // namespace kinescope
