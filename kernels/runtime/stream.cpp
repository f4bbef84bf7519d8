#include "kernels/runtime/stream.hpp"

#include <cstring>

#include "kernels/runtime/cuda_check.hpp"

namespace kinescope {

Stream::Stream(Device device) {
  if (device == Device::cpu) return;
  cudaStream_t stream = nullptr;
  CUDA_CHECK(cudaStreamCreateWithFlags, &stream, cudaStreamNonBlocking);
  handle_ = {stream, cudaStreamDestroy};
}

void Stream::copy(void* to, const void* from, size_t bytes) const {
  if (bytes == 0) return;
  if (handle_) {
    CUDA_CHECK(cudaMemcpyAsync, to, from, bytes, cudaMemcpyDefault, handle());
  } else {
    std::memcpy(to, from, bytes);
  }
}

void Stream::synchronize() const {
  if (handle_) CUDA_CHECK(cudaStreamSynchronize, handle());
}

}  // namespace kinescope
