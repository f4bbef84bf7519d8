#pragma once

#include <cstddef>
#include <memory>
#include <string_view>

#include "kernels/runtime/stream.hpp"

namespace kinescope {

enum class Memory {
  pageable,  ///< Ordinary host memory.
  pinned,    ///< Host memory that a GPU reads and writes in place.
  device,
};

std::string_view to_string(Memory memory);

/// Where a device works fastest.
constexpr Memory own_memory(Device device) {
  return device == Device::cpu ? Memory::pageable : Memory::device;
}

/// Owns uninitialised bytes, aligned to a cache line.
class Buffer {
 public:
  /// Device memory comes from a GPU stream's pool, and lives in that stream's order.
  explicit Buffer(Memory memory = Memory::pageable, size_t size = 0,
                  const Stream& stream = Stream(Device::cpu));

  std::byte* data() const { return data_.get(); }
  size_t size() const { return size_; }
  Memory memory() const { return data_.get_deleter().memory; }
  const Stream& stream() const { return data_.get_deleter().stream; }

  /// Makes room for at least `size` bytes. Growing keeps only the first `kept` of them.
  void reserve(size_t size, size_t kept = 0);

 private:
  struct Release {
    Memory memory;
    Stream stream;
    void operator()(std::byte* data) const;
  };

  std::unique_ptr<std::byte, Release> data_;
  size_t size_;
};

}  // namespace kinescope
