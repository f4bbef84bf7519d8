#pragma once

#include <algorithm>
#include <span>

#include "kernels/runtime/array.hpp"
#include "kernels/runtime/error.hpp"

namespace kinescope {

/// A vector of plain values in device, pinned or pageable memory. Copies go through its stream.
template <class Value>
class TypedBuffer {
 public:
  TypedBuffer(Memory memory, const Stream& stream) : buffer_(memory, 0, stream) {}

  Value* data() const { return reinterpret_cast<Value*>(buffer_.data()); }
  size_t size() const { return size_; }
  size_t capacity() const { return buffer_.size() / sizeof(Value); }
  Memory memory() const { return buffer_.memory(); }
  /// The host can read them unless they are in device memory.
  std::span<Value> values() const { return {data(), size_}; }

  /// New values are uninitialised, and so are old ones unless they are kept.
  void resize(size_t size, bool keep = false) {
    buffer_.reserve(byte_count({&size, 1}, sizeof(Value)), keep ? values().size_bytes() : 0);
    size_ = size;
  }

  /// Takes the size of `from`, which if it is pinned must not change until the stream is done.
  void queue_copy_from(std::span<const Value> from) {
    resize(from.size());
    buffer_.stream().copy(data(), from.data(), from.size_bytes());
  }

  void queue_copy_to(std::span<Value> to) const {
    if (to.size() != size_) throw Error("{} values cannot be copied into {}.", size_, to.size());
    buffer_.stream().copy(to.data(), data(), to.size_bytes());
  }

  void copy_from(std::span<const Value> from) {
    queue_copy_from(from);
    buffer_.stream().synchronize();
  }

  void copy_to(std::span<Value> to) const {
    queue_copy_to(to);
    buffer_.stream().synchronize();
  }

 private:
  Buffer buffer_;
  size_t size_ = 0;
};

}  // namespace kinescope
