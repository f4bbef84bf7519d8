#pragma once

#include <span>

#include "kernels/runtime/buffer.hpp"
#include "kernels/runtime/stream.hpp"

namespace kinescope {

/// Doubles that both the host and a device's kernels use. On the CPU the two copies are one.
class Mirror {
 public:
  explicit Mirror(Device device) : device_(own_memory(device)) {}

  /// Loses the contents.
  void resize(size_t size) {
    size_ = size;
    host_.reserve(bytes());
    if (is_split()) device_.reserve(bytes());
  }

  std::span<double> host() const { return {reinterpret_cast<double*>(host_.data()), size_}; }
  double* device() const {
    return is_split() ? reinterpret_cast<double*>(device_.data()) : host().data();
  }

  void upload(std::span<const double> values, const Stream& stream) {
    resize(values.size());
    stream.copy(device(), values.data(), bytes());
  }

  /// Brings `host` up to date once the stream has been synchronised.
  void download(const Stream& stream) const {
    if (is_split()) stream.copy(host_.data(), device_.data(), bytes());
  }

 private:
  bool is_split() const { return device_.memory() == Memory::device; }
  size_t bytes() const { return size_ * sizeof(double); }

  Buffer host_;
  Buffer device_;
  size_t size_ = 0;
};

}  // namespace kinescope
