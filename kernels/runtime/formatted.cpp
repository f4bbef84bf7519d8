#include "kernels/runtime/formatted.hpp"

namespace kinescope {

std::string vformatted(std::string_view format, std::format_args args) {
  return std::vformat(format, args);
}

}  // namespace kinescope
