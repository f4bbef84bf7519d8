#pragma once

#include <cstddef>
#include <memory>

struct CUmemPoolHandle_st;

namespace kinescope {

/// GPU memory that is taken and given back in a stream's order, so that neither stops the GPU.
class MemoryPool {
 public:
  /// A new pool on the selected GPU. It holds on to `kept_bytes` when they are given back.
  explicit MemoryPool(size_t kept_bytes);
  /// The selected GPU's usual pool.
  static MemoryPool shared();

  size_t used_bytes() const;
  size_t held_bytes() const;
  CUmemPoolHandle_st* handle() const { return handle_.get(); }

 private:
  std::shared_ptr<CUmemPoolHandle_st> handle_;
};

}  // namespace kinescope
