#include "kernels/runtime/digest.hpp"

#include <xxhash.h>

#include "kernels/runtime/formatted.hpp"

namespace kinescope {

std::string digest(std::string_view bytes) {
  const XXH128_hash_t hash = XXH3_128bits(bytes.data(), bytes.size());
  return formatted("{:016x}{:016x}", hash.high64, hash.low64);
}

}  // namespace kinescope
