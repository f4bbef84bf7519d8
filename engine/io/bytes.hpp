#pragma once

#include <bit>
#include <string>

namespace kinescope {

static_assert(std::endian::native == std::endian::little, "MCAP, CDR and glTF are written so.");

/// Appends each as it lies in memory.
template <class... Plain>
void append_bytes(std::string& bytes, const Plain&... values) {
  (bytes.append(reinterpret_cast<const char*>(&values), sizeof values), ...);
}

}  // namespace kinescope
