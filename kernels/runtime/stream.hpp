#pragma once

#include <memory>

#include "kernels/runtime/device.hpp"

struct CUstream_st;

namespace kinescope {

/// Work in order on one device. On the CPU there is no queue: each call does its work at once.
class Stream {
 public:
  explicit Stream(Device device);

  Device device() const { return handle_ ? Device::cuda : Device::cpu; }
  CUstream_st* handle() const { return handle_.get(); }

  /// Between any two kinds of memory. Pageable sources may be changed as soon as it returns.
  void copy(void* to, const void* from, size_t bytes) const;
  void synchronize() const;

 private:
  std::shared_ptr<CUstream_st> handle_;
};

}  // namespace kinescope
