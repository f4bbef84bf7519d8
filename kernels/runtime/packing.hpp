#pragma once

#include <cstdint>
#include <vector>

#include "kernels/runtime/device.hpp"

namespace kinescope {

/// A wide row without its numbers that are always zero, which then cost nothing until it is
/// written.
class Packing {
 public:
  /// A row is at least a cache line of f32.
  static constexpr size_t least_width = 16;

  Packing(const std::vector<bool>& is_kept, InstructionSet instructions);

  size_t kept() const { return kept_; }
  bool has_gaps() const { return kept_ < width_; }

  /// Writes whole rows in address order. Lines that go `past_cache` need not be read first.
  /// It reads up to `least_width` numbers past the packed ones.
  template <class Real>
  void unpack(const Real* packed, Real* rows, size_t count, bool past_cache) const;

 private:
  InstructionSet instructions_;
  size_t width_;
  size_t kept_;
  size_t period_;  ///< Whole rows, after which the bits repeat.
  std::vector<std::uint8_t> bits_;
};

}  // namespace kinescope
