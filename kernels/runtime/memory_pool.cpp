#include "kernels/runtime/memory_pool.hpp"

#include <cstdint>
#include <map>
#include <mutex>

#include "kernels/runtime/cuda_check.hpp"
#include "kernels/runtime/device.hpp"

namespace kinescope {
namespace {

size_t attribute_of(cudaMemPool_t pool, cudaMemPoolAttr attribute) {
  std::uint64_t bytes = 0;
  CUDA_CHECK(cudaMemPoolGetAttribute, pool, attribute, &bytes);
  return bytes;
}

}  // namespace

MemoryPool::MemoryPool(size_t kept_bytes) {
  const cudaMemPoolProps properties{.allocType = cudaMemAllocationTypePinned,
                                    .location = {cudaMemLocationTypeDevice, selected_gpu().index}};
  cudaMemPool_t pool = nullptr;
  CUDA_CHECK(cudaMemPoolCreate, &pool, &properties);
  handle_ = {pool, cudaMemPoolDestroy};
  CUDA_CHECK(cudaMemPoolSetAttribute, pool, cudaMemPoolAttrReleaseThreshold, &kept_bytes);
}

MemoryPool MemoryPool::shared() {
  static std::mutex mutex;
  // Never destroyed, since the driver may have gone by then.
  static auto* pools = new std::map<int, MemoryPool>;
  const std::scoped_lock lock(mutex);
  return pools->try_emplace(selected_gpu().index, 256 << 20).first->second;
}

size_t MemoryPool::used_bytes() const {
  return attribute_of(handle(), cudaMemPoolAttrUsedMemCurrent);
}

size_t MemoryPool::held_bytes() const {
  return attribute_of(handle(), cudaMemPoolAttrReservedMemCurrent);
}

}  // namespace kinescope
