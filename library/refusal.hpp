#pragma once

#include "kernels/runtime/formatted.hpp"
#include "library/api.hpp"

namespace kinescope::v1 {

template <class... Args>
[[noreturn]] void refuse(std::format_string<Args...> format, Args&&... args) {
  throw Error(formatted(format, std::forward<Args>(args)...));
}

/// A caller cannot name the engine's exceptions, so they leave as the public one.
template <class Work>
decltype(auto) with_public_errors(Work&& work) {
  try {
    return work();
  } catch (const std::exception& error) {
    throw Error(error.what());
  }
}

}  // namespace kinescope::v1
