#pragma once

#include "kernels/runtime/typed_buffer.hpp"

namespace kinescope {

/// Doubles that both the host and a stream's kernels use. On the CPU the two copies are one.
class Mirror {
 public:
  explicit Mirror(const Stream& stream)
      : host_(Memory::pageable, stream), device_(own_memory(stream.device()), stream) {}

  /// Loses the contents.
  void resize(size_t size) {
    device_.resize(size);
    if (is_split()) host_.resize(size);
  }

  std::span<double> host() const { return (is_split() ? host_ : device_).values(); }
  double* device() const { return device_.data(); }

  void upload(std::span<const double> values) { device_.queue_copy_from(values); }

  /// Brings `device` up to date with `host`.
  void publish() {
    if (is_split()) upload(host());
  }

  /// Brings `host` up to date once the stream has been synchronised.
  void download() const {
    if (is_split()) device_.queue_copy_to(host());
  }

 private:
  bool is_split() const { return device_.memory() == Memory::device; }

  TypedBuffer<double> host_;
  TypedBuffer<double> device_;
};

}  // namespace kinescope
