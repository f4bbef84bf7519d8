#pragma once

#include <stdexcept>
#include <utility>

#include "kernels/runtime/formatted.hpp"

namespace kinescope {

/// A refusal or fault that is shown to the user: name the file, the place, the cause and the cure.
class Error : public std::runtime_error {
 public:
  template <class... Args>
  explicit Error(std::format_string<Args...> format, Args&&... args)
      : std::runtime_error(formatted(format, std::forward<Args>(args)...)) {}
};

}  // namespace kinescope
